/** GreptimeDB's functions, for a user's statement only. */

/** DuckDB does not count what `repeat` and its like make against its memory limit, and cannot interrupt them. */
const MAX_MADE_LENGTH = 100_000;

function bounded(name: string, parameters: string, length: string): string {
  return `(${parameters}) AS CASE WHEN ${length} > ${MAX_MADE_LENGTH}
    THEN error('${name} may make at most ${MAX_MADE_LENGTH} characters') ELSE system.main.${name}(${parameters}) END`;
}

const WORD = "A-Za-z0-9";
const ANY_WORD = String.raw`\pL\pN`;

/** In the order in which they must be created. */
export const MACROS: Record<string, string> = {
  now: "() AS CAST(get_current_timestamp() AS TIMESTAMP)",
  date_bin:
    "(width, t) AS time_bucket(width, t, TIMESTAMP '1970-01-01'), (width, t, origin) AS time_bucket(width, t, CAST(origin AS TIMESTAMP))",
  date_format: "(t, format) AS strftime(t, format)",
  to_unixtime: "(t) AS epoch_ms(CAST(t AS TIMESTAMP)) // 1000",
  to_timestamp_millis: "(ms) AS epoch_ms(CAST(ms AS BIGINT))",
  to_bigint: `(x) AS CASE
    WHEN typeof(x) = 'TIMESTAMP_NS' THEN epoch_ns(TRY_CAST(x AS TIMESTAMP_NS))
    WHEN typeof(x) LIKE 'TIMESTAMP%' THEN epoch_ms(TRY_CAST(x AS TIMESTAMP))
    WHEN typeof(x) SIMILAR TO '(DOUBLE|FLOAT|DECIMAL).*' THEN CAST(trunc(TRY_CAST(x AS DOUBLE)) AS BIGINT)
    ELSE CAST(x AS BIGINT) END`,

  parse_json: "(text) AS TRY_CAST(text AS JSON)",
  json_to_string: "(j) AS CAST(j AS VARCHAR)",
  // `a["b.c"][0]` becomes `$.a."b.c"[0]`, and what is no path becomes NULL.
  json_path: String.raw`(path) AS nullif(regexp_extract(
    regexp_replace(regexp_replace(path, '^\$?\.?([^[])', '.\1'), '\["([^"]*)"\]', '."\1"', 'g').regexp_replace('^(\.\$$|\$)?', '$'),
    '^\$(\."[^"]+"|\.[^.["*]+|\[\d+\])*$'), '')`,
  json_get_string: "(j, path) AS json_extract_string(json_value(parse_json(j), json_path(path)), '$')",
  json_get_float:
    "(j, path) AS TRY_CAST(replace(replace(json_get_string(j, path), 'true', '1'), 'false', '0') AS DOUBLE)",
  json_get_int: String.raw`(j, path) AS TRY_CAST(regexp_extract(
    replace(replace(json_get_string(j, path), 'true', '1'), 'false', '0'), '^-?\d+$') AS BIGINT)`,
  json_get_bool: "(j, path) AS TRY_CAST(json_get_string(j, path) AS BOOLEAN)",
  json_get_object: "(j, path) AS json_extract(parse_json(j), json_path(path))",
  json_path_exists: "(j, path) AS json_exists(parse_json(j), json_path(path))",

  // What may stand beside a term: anything at an edge that is a sign, or if the term is in Han characters.
  term_boundary: String.raw`(term, edge) AS CASE
    WHEN regexp_matches(term, '\p{Han}') OR NOT regexp_matches(edge, '[${ANY_WORD}]') THEN ''
    WHEN regexp_matches(term, '[^[:ascii:]]') THEN '(?:^|$|[^${ANY_WORD}])' ELSE '(?:^|$|[^${WORD}])' END`,
  matches_term: `(text, term) AS contains(text, term) AND regexp_matches(text,
    term_boundary(term, left(term, 1)) || regexp_escape(term) || term_boundary(term, right(term, 1)))`,

  repeat: bounded("repeat", "text, n", "CAST(n AS DOUBLE) * strlen(CAST(text AS VARCHAR))"),
  lpad: bounded("lpad", "text, n, fill", "n"),
  rpad: bounded("rpad", "text, n, fill", "n"),
};

export const CREATE_MACROS = [
  "CREATE SCHEMA memory.published",
  "SET search_path = 'memory.published'",
  ...Object.entries(MACROS).map(([name, definition]) => `CREATE MACRO memory.published.${name}${definition}`),
].join(";\n");
