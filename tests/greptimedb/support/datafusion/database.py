"""GreptimeDB's keyed tables in memory, queried by DataFusion."""

import re
import threading

import pyarrow as pa
from datafusion import SessionConfig, SessionContext

from functions import FUNCTIONS, PERCENTILE, adapt

TYPES = {
    "STRING": pa.string(),
    "BIGINT": pa.int64(),
    "DOUBLE": pa.float64(),
    "BOOLEAN": pa.bool_(),
    "TIMESTAMP(3)": pa.timestamp("ms"),
    "TIMESTAMP(9)": pa.timestamp("ns"),
}


class Table:
    def __init__(self, statement):
        columns = re.findall(r'"([^"]+)" (STRING|BIGINT|DOUBLE|BOOLEAN|TIMESTAMP\(\d\))', statement)
        self.schema = pa.schema([(name, TYPES[kind]) for name, kind in columns])
        self.identity = re.findall(r'"([^"]+)"', " ".join(re.findall(r"(?:TIME INDEX|PRIMARY KEY) \((.*?)\)", statement)))
        self.engine = re.search(r"ENGINE = (\w+)", statement)[1]
        self.rows = {}

    def batches(self):
        """Newest first and in two parts, so that a result which depends on the order of rows shows it."""
        rows = list(reversed(self.rows.values()))
        return [[pa.RecordBatch.from_pylist(part, self.schema)] for part in (rows[::2], rows[1::2])]


class Database:
    def __init__(self, name):
        self.name = name
        self.tables = {}
        self.changed = set()
        self.views = {}
        self.lock = threading.Lock()
        config = SessionConfig().with_target_partitions(2).set("datafusion.sql_parser.dialect", "PostgreSQL")
        self.context = SessionContext(config)
        self.context.register_udaf(PERCENTILE)
        for function in FUNCTIONS:
            self.context.register_udf(function)

    def describe(self, statement):
        with self.lock:
            return None if re.match(r"\s*(INSERT|DELETE|CREATE)", statement) else self.plan(statement).schema()

    def insert(self, statement, values):
        with self.lock:
            name, columns, tuples = re.match(r'INSERT INTO "([^"]+)" \((.*?)\) VALUES (.*)', statement).groups()
            names, table = re.findall(r'"([^"]+)"', columns), self.tables[name]
            assert re.findall(r"[^(), ]+", tuples) == [f"${at + 1}" for at in range(len(values))], "a placeholder is not bare"
            for start in range(0, len(values), len(names)):
                row = dict(zip(names, values[start : start + len(names)]))
                table.rows[tuple(row[column] for column in table.identity)] = row
            self.changed.add(name)

    def run(self, statement):
        """Returns an Arrow table if the statement has a result."""
        with self.lock:
            if found := re.match(r'CREATE TABLE IF NOT EXISTS "([^"]+)"', statement):
                self.tables.setdefault(found[1], Table(statement))
                self.changed.add(found[1])
            elif found := re.match(r'CREATE OR REPLACE VIEW "([^"]+)" AS (.*)', statement, re.S):
                if re.search(r"EXISTS \(<subquery>|outer_ref", self.plan(found[2]).logical_plan().display_indent()):
                    raise ValueError("GreptimeDB stores a view as Substrait, which it cannot make of this subquery")
                self.views[found[1]] = found[2]
            elif found := re.match(r'\s*DELETE FROM "([^"]+)"\s+WHERE (.*)', statement, re.S):
                table = self.tables[found[1]]
                identity = ", ".join(f'"{column}"' for column in table.identity)
                doomed = f'SELECT {identity} FROM "{found[1]}" WHERE {found[2]}'
                if "LeftMark" in self.plan(doomed).optimized_logical_plan().display_indent():
                    raise ValueError("a subquery under OR adds a column, which GreptimeDB's DELETE does not project away")
                for row in rows_of(self.collect(doomed)):
                    del table.rows[tuple(row)]
                self.changed.add(found[1])
            else:
                return self.collect(statement)

    def collect(self, statement):
        frame = self.plan(statement)
        batches = frame.collect()
        return pa.concat_tables(
            [pa.Table.from_batches([batch]) for batch in batches], promote_options="permissive"
        ) if batches else frame.schema().empty_table()

    def plan(self, statement):
        for name in [name for name in self.changed if name in statement]:
            self.changed.remove(name)
            self.context.deregister_table(f'"{name}"')
            self.context.register_record_batches(f'"{name}"', self.tables[name].batches())
        rows = [f"('{self.name}', '{name}', 'BASE TABLE', '{table.engine}')" for name, table in self.tables.items()]
        rows += [f"('{self.name}', '{name}', 'VIEW', '')" for name in [*self.views, ""]]
        catalog = f"(VALUES {', '.join(rows)}) AS tables (table_schema, table_name, table_type, engine)"
        return self.context.sql(adapt(statement.replace("information_schema.tables", catalog)))


def rows_of(table):
    """A time is an integer in its column's unit."""
    columns = [column.cast(pa.int64()) if pa.types.is_timestamp(column.type) else column for column in table.columns]
    return zip(*[column.to_pylist() for column in columns])
