"""As much of the Postgres protocol as the client uses, with the ways in which GreptimeDB's port differs."""

import re
import struct
from contextlib import suppress
from datetime import datetime, timedelta
from socketserver import StreamRequestHandler

import pyarrow as pa

from database import rows_of
from rewriting import TOKEN, refuse_if_rewritten

EPOCH = datetime(1970, 1, 1)
BOOLEAN, BYTES, INTEGER, TEXT, FLOAT, TIME = 16, 17, 20, 25, 701, 1114
READ = {
    BOOLEAN: lambda text: text == "t",
    BYTES: lambda text: bytes.fromhex(text[2:]).decode(),
    INTEGER: int,
    TEXT: lambda text: text.replace("''", "'"),
    FLOAT: float,
    TIME: lambda text: (datetime.fromisoformat(text[:-1]) - EPOCH) // timedelta(milliseconds=1),
}


def literal(kind, value):
    """DataFusion's Python package takes no parameters. An integer parameter is only ever a time in nanoseconds."""
    if kind in (TEXT, BYTES):
        return "'" + (value or "").replace("'", "''") + "'"
    return f"arrow_cast({value or 0}, 'Timestamp({'Millisecond' if kind == TIME else 'Nanosecond'}, None)')"


def writer_of(kind):
    if pa.types.is_timestamp(kind):
        per_second = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}[kind.unit]
        return TIME, lambda value: f"{EPOCH + timedelta(microseconds=value * 10**6 // per_second):%Y-%m-%d %H:%M:%S.%f}"
    if pa.types.is_boolean(kind):
        return BOOLEAN, lambda value: "t" if value else "f"
    if pa.types.is_nested(kind):
        raise ValueError(f"the client cannot read {kind}")
    numeric = pa.types.is_floating(kind) or pa.types.is_decimal(kind)
    return INTEGER if pa.types.is_integer(kind) else FLOAT if numeric else TEXT, str


class PostgresPort(StreamRequestHandler):
    disable_nagle_algorithm = True

    def handle(self):
        # Tests kill their clients.
        with suppress(ConnectionError):
            self.converse()

    def converse(self):
        self.output = b""
        fields = self.read_body()[4:].decode().split("\0")
        self.database = self.server.database_named(dict(zip(fields[::2], fields[1::2]))["database"])
        self.send(b"R", struct.pack("!i", 0))
        kind, failed = b"S", False
        while kind not in (b"", b"X"):
            if kind in b"SQ":
                self.send(b"Z", b"I")
                failed = False
            if kind in b"SQH":
                self.wfile.write(self.output)
                self.output = b""
            kind = self.rfile.read(1)
            body = self.read_body() if kind else b""
            try:
                if not failed:
                    self.take(kind, body)
            except BaseException as error:
                self.send(b"E", f"SERROR\0CP0000\0M{str(error)[:1000]} in {self.statement[:3000]}\0\0".encode())
                self.wfile.write(self.output)
                self.output, failed = b"", True

    def take(self, kind, body):
        if kind == b"Q":
            self.statement, self.types, self.values = body[:-1].decode(), [], []
            self.describe()
            self.execute()
        elif kind == b"P":
            _, statement, types = body.split(b"\0", 2)
            self.statement = statement.decode()
            self.types = struct.unpack(f"!{len(types) // 4}i", types[2:])
            self.values = [None] * len(self.types)
            self.send(b"1")
        elif kind == b"D":
            self.send(b"t", struct.pack(f"!H{len(self.types)}i", len(self.types), *self.types))
            self.describe()
        elif kind == b"B":
            at = 6
            for index, oid in enumerate(self.types):
                (size,) = struct.unpack_from("!i", body, at)
                self.values[index] = None if size < 0 else READ[oid](body[at + 4 : at + 4 + size].decode())
                at += 4 + max(size, 0)
            self.send(b"2")
        elif kind == b"E":
            self.execute()

    def describe(self):
        schema = None
        if not self.statement.startswith("INSERT"):
            refuse_if_rewritten(self.statement)
            schema = self.database.describe(self.filled())
        if schema is None:
            return self.send(b"n") if self.types else None
        columns = [field.name.encode() + struct.pack("!xihihih", 0, 0, writer_of(field.type)[0], -1, -1, 0) for field in schema]
        self.send(b"T", struct.pack("!h", len(columns)) + b"".join(columns))

    def execute(self):
        inserts = self.statement.startswith("INSERT")
        result = self.database.insert(self.statement, self.values) if inserts else self.database.run(self.filled())
        if result is not None:
            writers, parts = [writer_of(field.type)[1] for field in result.schema], []
            for row in rows_of(result):
                cells = [None if value is None else write(value).encode() for write, value in zip(writers, row)]
                body = b"".join(struct.pack("!i", -1) if cell is None else struct.pack("!i", len(cell)) + cell for cell in cells)
                parts.append(b"D" + struct.pack("!ih", len(body) + 6, len(cells)) + body)
            self.output += b"".join(parts)
        self.send(b"C", b"OK 0\0")

    def filled(self):
        def fill(found):
            index = int(found[0][1:]) - 1 if found[0][0] == "$" and found[0][1:].isdigit() else None
            return found[0] if index is None else literal(self.types[index], self.values[index])

        return re.sub(TOKEN, fill, self.statement)

    def read_body(self):
        return self.rfile.read(struct.unpack("!i", self.rfile.read(4))[0] - 4)

    def send(self, kind, body=b""):
        self.output += kind + struct.pack("!i", len(body) + 4) + body
