"""GreptimeDB's Postgres port changes a statement before it runs it. These are the forms whose meaning may change."""

import re

TOKEN = r"""'(?:[^']|'')*'|"[^"]*"|\$?\w+|\S"""
CLAUSES = ("SELECT", "FROM", "WHERE", "GROUP", "ORDER")


def refuse_if_rewritten(statement):
    tokens, clauses, outermost = re.findall(TOKEN, statement.upper()), [None], {}
    for at, token in enumerate(tokens):
        if token[0] == "'" and "'" in token[1:-1]:
            raise ValueError("printed again, a literal with an apostrophe may change")
        if token in CLAUSES:
            clauses[-1] = token
        elif len(clauses) == 1:
            outermost[clauses[0]] = outermost.get(clauses[0], "") + token + " "
        if clauses[-1] == "SELECT" and token in ("SELECT", ",") and tokens[at + 1 : at + 3] == ["(", "SELECT"]:
            raise ValueError("a subquery in the select list may be made NULL")
        clauses = clauses + [None] if token == "(" else clauses[:-1] if token == ")" else clauses

    items = [item.split() for item in outermost.get("SELECT", "").split(",")]
    wildcards = [item[:-1] for item in items if item[-1:] == ["*"]]
    if wildcards and any(item[-1] != "*" and (len(item) == 1 or item[:-1] in wildcards) for item in items):
        raise ValueError("a column beside a wildcard is renamed")
    if any(wildcards) and "JOIN" in outermost.get("FROM", "").split() and outermost.keys() & {"WHERE", "ORDER"}:
        raise ValueError("a column in WHERE or ORDER BY is taken to be of the wildcard's table")
