import type { Fingerprint } from '../../text/fingerprint';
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
  /** For a remembered fix, the failure that it is about. */
  fault?: { fingerprint: Fingerprint; isFlaky: boolean };
  importance: number;
  /** The row of its first run in its shard. The others follow. */
  firstRow: number;
  rowCount: number;
}

export function summarize(record: StoredRecord | Entry): SessionSummary {
  const { id, kind, source, agent, title, date, agentWritten } = record;
  const project = 'project' in record ? record.project : record.projectName;
  return { id, kind, source, agent, title, date, project, ...(agentWritten && { agentWritten }) };
}

export function toEntry(
  record: StoredRecord,
  place: Pick<Entry, 'revision' | 'firstRow' | 'rowCount'>,
): Entry {
  const { kind, projects, startedAt, parent, derivedFrom, importance, metadata } = record;
  const fingerprint = kind === 'fix' ? (metadata?.fingerprint as Fingerprint | undefined) : undefined;
  return {
    ...summarize(record),
    ...{ projects, startedAt, parent, derivedFrom, importance },
    commit: kind === 'commit' ? record.nativeId : undefined,
    fault: fingerprint && { fingerprint, isFlaky: metadata?.outcome === 'flaky' },
    ...place,
  };
}
