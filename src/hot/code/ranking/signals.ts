/** What each signal adds to a region's score when it is at its strongest. Scores are logarithms of odds. */
export const SIGNAL_WEIGHTS = {
  frame: 2.5,
  edited: 2,
  direct: 1.5,
  reach: 2,
  flow: 1.5,
  owner: 1,
  mentioned: 1.5,
  titleInText: 2,
  titleInName: 1,
  codeInText: 2,
  codeInName: 0.5,
  errorInText: 1,
  phrase: 1,
  namesake: 1.5,
  imported: 0.5,
  coChange: 1.5,
  pathWords: 0.5,
  fileWords: 1,
  open: 1,
  size: 2,
  notFunction: -1,
  sideFile: -3,
};

export type Signal = keyof typeof SIGNAL_WEIGHTS;
export type Signals = Record<Signal, number>;

/** The signals that can explain a choice. */
export const REASONS: Partial<Record<Signal, string>> = {
  frame: "on the failure's stack",
  edited: 'recently changed',
  direct: 'used by SOURCE',
  reach: 'reached through calls from SOURCE',
  owner: 'part of a class that SOURCE uses',
  mentioned: 'named in MESSAGE',
  titleInText: 'shares rare words with TITLE',
  titleInName: 'named like TITLE',
  codeInText: 'shares rare names with SOURCE',
  errorInText: 'shares rare words with the error',
  phrase: 'holds a string that occurs in MESSAGE',
};
