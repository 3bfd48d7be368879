/** What each signal adds to a region's score when it is at its strongest. Scores are logarithms of odds. */
export const SIGNAL_WEIGHTS = {
  frame: 2.8,
  edited: 2,
  direct: 0.2,
  reach: 1.1,
  flow: 1,
  owner: 1.5,
  mentioned: 0,
  titleInText: 1.2,
  titleInName: 0.7,
  codeInText: 2.9,
  codeInName: 0.8,
  errorInText: 0.4,
  phrase: 1.4,
  namesake: 1.9,
  imported: 0.7,
  coChange: 1.5,
  pathWords: 1.4,
  fileWords: 0.9,
  open: 1,
  size: 2.5,
  notFunction: -0.7,
  sideFile: -3.1,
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
