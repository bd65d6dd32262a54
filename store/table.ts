import { isIn } from "./dialect.ts";
import { allOf, anyOf, columnName, identifier, Sql, sql } from "./sql.ts";

interface ValueTypes {
  text: string;
  /** Text that is worth compressing. */
  longText: string;
  integer: number;
  float: number;
  boolean: boolean;
  /** Epoch milliseconds. */
  time: number;
  /** Epoch nanoseconds. */
  nanos: bigint;
}

export type ColumnType = keyof ValueTypes;

/** Fields are in camel case and their columns in snake case. A `?` allows NULL. `ts` is the table's time index. */
export type Fields = { ts: "time" | "nanos" } & Record<string, ColumnType | `${ColumnType}?`>;

export type Row<F extends Fields> =
  & { [Name in keyof F as F[Name] extends ColumnType ? Name : never]: ValueTypes[F[Name] & ColumnType] }
  & {
    [Name in keyof F as F[Name] extends ColumnType ? never : Name]?: F[Name] extends `${infer Type extends ColumnType}?`
      ? ValueTypes[Type]
      : never;
  };

export type RowOf<T> = T extends Table<infer F> ? Row<F> : never;

export interface Column {
  field: string;
  name: string;
  type: ColumnType;
  nullable: boolean;
}

/** A stored table. In a statement it stands for its own name. */
export class Table<F extends Fields = Fields> extends Sql {
  readonly columns: Column[];

  /** @param key text fields that tell one row from another. Look-ups go by the first. */
  constructor(readonly name: string, readonly key: readonly [string, ...string[]], fields: F) {
    super([identifier(name)]);
    this.columns = Object.entries(fields).map(([field, type]) => ({
      field,
      name: columnName(field),
      type: type.replace("?", "") as ColumnType,
      nullable: type.endsWith("?"),
    }));
  }

  keyOf(row: object, fields: readonly string[] = this.key): string {
    return fields.map((field) => Reflect.get(row, field)).join("\0");
  }

  /** Its key and its time, to the millisecond: no two stored rows share both. */
  identityOf(row: object): string {
    const ts: number | bigint = Reflect.get(row, "ts");
    return `${this.keyOf(row)}\0${typeof ts === "bigint" ? ts / 1_000_000n : Math.floor(ts)}`;
  }

  /** Matches the stored rows that have the key of one of `rows`. */
  withKeysOf(rows: readonly object[]): Sql {
    const [first, ...others] = this.key;
    const groups = [...Map.groupBy(rows, (row) => this.keyOf(row, others)).values()];
    return anyOf(groups.map((group) =>
      allOf(
        isIn(column(first), group.map((row) => Reflect.get(row, first))),
        ...others.map((field) => sql`${column(field)} = ${Reflect.get(group[0]!, field)}`),
      )
    ));
  }
}

/** A row's `time` or `nanos` value, as it is compared with its column. */
export function boundTime(time: number | bigint): Date | bigint {
  return typeof time === "bigint" ? time : new Date(time);
}

export function column(field: string): Sql {
  return identifier(columnName(field));
}
