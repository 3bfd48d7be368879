import type { StoredRecord } from '../store/record';
import type { SessionSummary } from '../types';

/** What the catalog knows of a record without opening its file. */
export interface Entry extends SessionSummary {
  revision: string;
  projects: string[];
  startedAt?: string;
  parent?: string;
  derivedFrom?: string[];
  /** For a commit, its hash. */
  commit?: string;
  importance: number;
  /** The row of its first run in its shard. The others follow. */
  firstRow: number;
  /** The number of terms in each run. */
  runLengths: number[];
}

export function summarize(record: StoredRecord | Entry): SessionSummary {
  const { id, kind, source, agent, title, date, agentWritten } = record;
  const project = 'project' in record ? record.project : record.projectName;
  return { id, kind, source, agent, title, date, project, ...(agentWritten && { agentWritten }) };
}
