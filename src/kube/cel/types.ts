/** The Common Expression Language, as the parts that are handed it see it. */
export interface Cel {
  /** Throws on a syntax error. */
  compile(source: string): CelProgram;
}

export interface CelProgram {
  /** Takes and answers plain JSON. Throws where the expression fails, or costs too much. */
  evaluate(variables: Record<string, unknown>): unknown;
}
