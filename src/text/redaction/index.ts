export interface Finding {
  kind: string;
  line: number;
}
