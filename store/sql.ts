export type EngineName = "duckdb" | "greptimedb";

/** A `Date` is compared with a `time` column, and a `bigint` with a `nanos` column. */
export type SqlValue = string | number | boolean | Date | bigint | readonly string[];

type Piece = string | { value: SqlValue } | Sql | ((engine: EngineName) => Sql);

/** A statement, or a part of one, with its values kept apart from its text. */
export class Sql {
  constructor(readonly pieces: readonly Piece[]) {}

  /** The text with `$1`, `$2` and so on, and the values to bind to them. */
  render(engine: EngineName): { text: string; values: SqlValue[] } {
    const values: SqlValue[] = [];
    return { text: this.text(engine, (value) => `$${values.push(value)}`), values };
  }

  /** @param spell gives what stands for each value. */
  text(engine: EngineName, spell: (value: SqlValue) => string): string {
    return this.pieces.map((piece) => {
      if (typeof piece === "string") return piece;
      if ("value" in piece) return spell(piece.value);
      return (piece instanceof Sql ? piece : piece(engine)).text(engine, spell);
    }).join("");
  }
}

/** Binds each `${value}` as a parameter, and splices in each `${Sql}`. */
export function sql(texts: TemplateStringsArray, ...inserts: (SqlValue | Sql)[]): Sql {
  return new Sql(texts.flatMap((text, index): Piece[] => {
    const insert = inserts[index];
    if (insert === undefined) return [text];
    return [text, insert instanceof Sql ? insert : { value: insert }];
  }));
}

/** Text that goes into a statement as it is. Never for anything from outside. */
export function raw(text: string): Sql {
  return new Sql([text]);
}

export function identifier(name: string): Sql {
  return raw(`"${name.replaceAll('"', '""')}"`);
}

export function join(parts: readonly Sql[], separator = ", "): Sql {
  return new Sql(parts.flatMap((part, index) => index === 0 ? [part] : [separator, part]));
}

/** Joins the conditions that are present, so that an optional one can be written `value && sql`...``. */
export function allOf(...conditions: (Sql | false | "" | 0 | undefined)[]): Sql {
  const present = conditions.filter((condition) => condition instanceof Sql);
  return present.length === 0 ? raw("TRUE") : join(present.map((condition) => sql`(${condition})`), " AND ");
}

export function anyOf(conditions: readonly Sql[]): Sql {
  // A long chain would be a tree as deep as it is long, and planners recurse.
  const half = conditions.length >> 1;
  if (half > 8) return anyOf([anyOf(conditions.slice(0, half)), anyOf(conditions.slice(half))]);
  return conditions.length === 0 ? raw("FALSE") : sql`(${join(conditions, " OR ")})`;
}

/** `cacheCreation1hTokens` is the column `cache_creation_1h_tokens`. */
export function columnName(field: string): string {
  return field.replace(/[A-Z]|\d+/g, (start) => `_${start.toLowerCase()}`);
}

export function fieldName(column: string): string {
  return column.replace(/_(.)/g, (_, start: string) => start.toUpperCase());
}
