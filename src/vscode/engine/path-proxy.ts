export * from '../../base/path-proxy';
