/** A mistake of the pen in a row that still compiles. */
export interface Slip {
  code: string;
  message: string;
  /** Whether the row cannot work as meant. Such a slip is an error, and any other a warning. */
  certain: boolean;
  /** The slot or the text that has it. A flow knows the line of each. */
  part?: string;
}
