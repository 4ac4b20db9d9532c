// Given to record.js by watcher.py.
declare const INPUT_VALUES: string[];
declare function __surefootReport(event: string): Promise<void>;
