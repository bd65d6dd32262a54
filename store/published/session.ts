/** What an engine provides so that a user's SQL can run on the published tables. */
import type { Reader } from "../engine.ts";
import type { Sql } from "../sql.ts";
import type { QueryResult, SizeLimits } from "./query_result.ts";

/** One statement's own connection. What it defines is gone when the statement ends. */
export interface QuerySession extends Reader {
  readonly json: JsonDialect;
  readonly metrics: MetricTables;
  /** @throws {QueryError} unless the text is one statement that only reads. */
  check(text: string): Promise<CheckedStatement>;
  run(statement: CheckedStatement, views: Map<string, Sql>, limits: SizeLimits): Promise<QueryResult>;
}

export interface CheckedStatement {
  text: string;
  /** In lower case. Some may be the statement's own CTEs. */
  tables: Set<string>;
  columns: Set<string>;
  /** Whether it has a `*`, and so reads columns that it does not name. */
  readsAllColumns: boolean;
  readsCatalog: boolean;
}

/** The table of each metric. */
export interface MetricTables {
  names(): Promise<string[]>;
  /** What to define for a statement that reads the table of this name, if anything. */
  view(name: string): Promise<Sql | undefined>;
}

export type AttributeType = "text" | "integer" | "float" | "boolean" | "json";

/** Reads the JSON text in which attributes and distributions are stored. */
export interface JsonDialect {
  asJson(text: Sql): Sql;
  /** One key of an object. The key may hold any character. */
  attribute(object: Sql, key: string, type: AttributeType): Sql;
  /** Rows of `key`, `type` (an `AttributeType`) and `uses` for the objects in a column: of `keys`, or else of all keys. */
  attributeTypes(source: Sql, object: Sql, keys?: string[]): Sql;
}

/** For an engine that shows metrics as views of their points. */
export interface DistributionDialect {
  /** A row for each bucket of each histogram point: the point's columns, `label` (its bound) and `reading` (the count up to it). */
  buckets(points: Sql): Sql;
  /** The same for each quantile of each summary point. */
  quantiles(points: Sql): Sql;
}
