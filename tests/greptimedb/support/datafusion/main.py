"""Serves DataFusion on a Postgres port and an HTTP port, prints their numbers, and ends when its input does."""

import functools
import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import ThreadingTCPServer
from urllib.parse import parse_qs, urlparse

import pyarrow as pa

from database import Database, rows_of
from postgres_port import PostgresPort

TYPE_NAMES = {
    pa.string(): "String",
    pa.string_view(): "String",
    pa.bool_(): "Boolean",
    pa.float64(): "Float64",
    pa.timestamp("ms"): "TimestampMillisecond",
    pa.timestamp("ns"): "TimestampNanosecond",
}
database_named = functools.cache(Database)


class HttpPort(BaseHTTPRequestHandler):
    """Metrics are accepted and dropped: the native ingest is GreptimeDB's own."""

    def do_POST(self):
        url, body = urlparse(self.path), self.rfile.read(int(self.headers.get("content-length", 0)))
        status, reply = self.query(parse_qs(url.query or body.decode())["sql"][0]) if url.path == "/v1/sql" else (200, {})
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(reply, default=str).encode())

    do_GET = do_POST

    def query(self, statement):
        try:
            result = database_named(self.headers["x-greptime-db-name"]).run(statement)
        except BaseException as error:
            return 400, {"code": 4001 if "not found" in str(error) else 3000, "error": str(error)}
        names = [TYPE_NAMES.get(field.type, str(field.type).title().replace("Ui", "UI")) for field in result.schema]
        columns = [{"name": field.name, "data_type": name} for field, name in zip(result.schema, names)]
        return 200, {"output": [{"records": {"schema": {"column_schemas": columns}, "rows": list(rows_of(result))}}]}

    def log_message(self, *_):
        pass


servers = [ThreadingTCPServer(("127.0.0.1", 0), PostgresPort), ThreadingHTTPServer(("127.0.0.1", 0), HttpPort)]
for server in servers:
    server.daemon_threads, server.database_named = True, database_named
    threading.Thread(target=server.serve_forever, daemon=True).start()
print(*[server.server_address[1] for server in servers], flush=True)
sys.stdin.read()
