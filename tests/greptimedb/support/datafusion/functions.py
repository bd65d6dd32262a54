"""GreptimeDB's own functions, and what DataFusion 44 lacks of the DataFusion 53 in GreptimeDB."""

import json
import re

import pyarrow as pa
from datafusion import Accumulator, udaf, udf


EXEMPTIONS = {
    # GreptimeDB translates this name of a type before DataFusion sees it.
    r"AS UINT32\)": "AS INT UNSIGNED)",
    # DataFusion 44 has two faulty shortcuts for a short CASE with no ELSE: it takes a NULL condition for true, and
    # gives false for a NULL truth value. Branches that are never taken keep it off both.
    "CASE WHEN ": "CASE WHEN FALSE THEN NULL WHEN FALSE THEN NULL WHEN ",
    # It cannot order a string_agg. GreptimeDB's own tests show that it can.
    r"(?s)string_agg\((.+?), ('[^']*')\s+(ORDER BY [^()]+)\)": r"array_to_string(array_agg(\1 \3), \2)",
}


def adapt(statement):
    for pattern, replacement in EXEMPTIONS.items():
        statement = re.sub(pattern, replacement, statement)
    return statement


class Percentile(Accumulator):
    """`percentile_cont` came in DataFusion 51. The state is the share, and then every value."""

    def __init__(self):
        self.share, self.values = None, []

    def update(self, values, shares):
        self.values += values.drop_null().to_pylist()
        self.share = shares[0].as_py() if len(shares) else self.share

    def state(self):
        return [pa.scalar(json.dumps([self.share, *self.values]))]

    def merge(self, states):
        for share, *values in map(json.loads, states[0].to_pylist()):
            self.share, self.values = share or self.share, self.values + values

    def evaluate(self):
        if not self.values:
            return pa.scalar(None, pa.float64())
        place, fraction = divmod(self.share * (len(self.values) - 1), 1)
        neighbours = sorted(self.values)[int(place) : int(place) + 2]
        return pa.scalar(neighbours[0] + fraction * (neighbours[-1] - neighbours[0]))


PERCENTILE = udaf(Percentile, [pa.float64(), pa.float64()], pa.float64(), [pa.string()], "immutable", "percentile_cont")


def function(name, arguments, result, body):
    def over_rows(*columns):
        size = max(map(len, columns))
        lists = [column.to_pylist() * (size if len(column) == 1 else 1) for column in columns]
        return pa.array([None if None in row else body(*row) for row in zip(*lists)], result)

    return udf(over_rows, arguments, result, "immutable", name)


MISSING = object()


def at_path(document, path):
    value = json.loads(document)
    for quoted, index, word in re.findall(r'\[("(?:[^"\\]|\\.)*")\]|\[(\d+)\]|([^.\[$]+)', path):
        step = json.loads(quoted) if quoted else int(index) if index else word
        try:
            value = value[step]
        except (KeyError, IndexError, TypeError):
            return MISSING
    return value


def getter(name, result, convert):
    def get(document, path):
        value = at_path(document, path)
        try:
            return convert(value) if isinstance(value, (str, int, float)) else None
        except (ValueError, KeyError):
            return None

    return function(name, [pa.binary(), pa.string()], result, get)


def get_object(document, path):
    value = at_path(document, path)
    return json.dumps(value, separators=(",", ":")).encode() if isinstance(value, dict) else None


def matches_term(text, term):
    edge = "[^\\W_]" if not term.isascii() else "[A-Za-z0-9]"
    before, after = (f"(?<!{edge})" if term[:1].isalnum() else ""), (f"(?!{edge})" if term[-1:].isalnum() else "")
    return term in text if re.search("[\u4e00-\u9fff]", term) else bool(re.search(before + re.escape(term) + after, text))


FUNCTIONS = [
    # JSON is binary there too, so a function that is given text fails here as it would there.
    function("parse_json", [pa.string()], pa.binary(), lambda text: json.dumps(json.loads(text)).encode()),
    function("json_to_string", [pa.binary()], pa.string(), bytes.decode),
    function("json_path_exists", [pa.binary(), pa.string()], pa.bool_(), lambda *place: at_path(*place) is not MISSING),
    function("json_get_object", [pa.binary(), pa.string()], pa.binary(), get_object),
    getter("json_get_string", pa.string(), lambda value: value if isinstance(value, str) else json.dumps(value)),
    getter("json_get_int", pa.int64(), lambda value: None if isinstance(value, float) else int(value)),
    getter("json_get_float", pa.float64(), float),
    getter("json_get_bool", pa.bool_(), lambda value: {"true": True, "false": False}[str(value).lower()]),
    function("matches_term", [pa.string(), pa.string()], pa.bool_(), matches_term),
]
