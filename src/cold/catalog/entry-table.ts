import type { RecordKind } from '../session';
import type { Details, Entry, Essentials, UnplacedEntry } from './entry';
import { asciiJson, type Sections } from './sections';

/** A list for each field parses in half the time of an object for each record. */
type Columns = { [Field in Exclude<keyof Essentials, 'projects'>]-?: (Essentials[Field] | null)[] } & {
  /** The distinct lists of projects, and for each entry which of them it has. */
  projectLists: string[][];
  projects: number[];
  /** Where each entry's JSON ends in the `details` section. */
  detailsEnd: number[];
};

export function writeEntries(entries: readonly UnplacedEntry[]): { entries: string; details: string } {
  const column = <Field extends keyof Essentials>(field: Field): Essentials[Field][] =>
    entries.map((entry) => entry[field]);
  const lists = new Map(entries.map(({ projects }) => [JSON.stringify(projects), projects]));
  const listNumbers = new Map([...lists.keys()].map((key, number) => [key, number]));
  const details = entries.map((entry) => asciiJson(entry.details));
  let end = 0;
  const columns: Columns = {
    id: column('id'),
    revision: column('revision'),
    kind: column('kind'),
    date: column('date'),
    importance: column('importance'),
    parent: column('parent'),
    faultMessage: column('faultMessage'),
    rowCount: column('rowCount'),
    projectLists: [...lists.values()],
    projects: entries.map(({ projects }) => listNumbers.get(JSON.stringify(projects)) ?? 0),
    detailsEnd: details.map(({ length }) => (end += length)),
  };
  return { entries: asciiJson(columns), details: details.join('') };
}

export function readEntries(sections: Sections): Entry[] {
  const table = { ...sections.json<Columns>('entries'), details: sections.bytes('details') };
  let rows = 0;
  return table.id.map((_, index) => {
    const entry = new StoredEntry(table, index, rows);
    rows += entry.rowCount;
    return entry;
  });
}

/** Its details are parsed when they are first asked for. */
class StoredEntry implements Entry {
  readonly id: string;
  readonly revision: string;
  readonly kind: RecordKind;
  readonly date: string;
  readonly projects: string[];
  readonly importance: number;
  readonly parent: string | undefined;
  readonly faultMessage: string | undefined;
  readonly rowCount: number;
  private parsed: Details | undefined;

  constructor(
    private readonly table: Columns & { details: Buffer },
    private readonly index: number,
    readonly firstRow: number,
  ) {
    this.id = table.id[index] ?? '';
    this.revision = table.revision[index] ?? '';
    this.kind = table.kind[index] ?? 'session';
    this.date = table.date[index] ?? '';
    this.projects = table.projectLists[table.projects[index] ?? 0] ?? [];
    this.importance = table.importance[index] ?? 1;
    this.parent = table.parent[index] ?? undefined;
    this.faultMessage = table.faultMessage[index] ?? undefined;
    this.rowCount = table.rowCount[index] ?? 0;
  }

  get details(): Details {
    const { details, detailsEnd } = this.table;
    return (this.parsed ??= JSON.parse(
      details.toString('latin1', detailsEnd[this.index - 1], detailsEnd[this.index]),
    ) as Details);
  }
}
