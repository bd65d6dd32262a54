# The store suite on real GreptimeDB. tma1 downloads, checks, configures and runs it, as it does for a user.
name: GreptimeDB

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  store-suite:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - run: deno install --frozen

      - name: Start a managed GreptimeDB
        run: |
          TMA1_STORAGE=greptimedb deno run -A main.ts serve > "$RUNNER_TEMP/tma1.log" 2>&1 &
          server=$!
          until curl -fsS http://127.0.0.1:14318/status | grep -q '"greptimedb":"running"'; do
            kill -0 "$server"
            sleep 2
          done

      - name: Run the store suite
        run: |
          password() { sed -n "s/^$1=//p" ~/.tma1/config/greptimedb_users; }
          TMA1_TEST_DATABASE_URL="postgres://tma1:$(password tma1:rw)@127.0.0.1:14003" \
            TMA1_TEST_DATABASE_HTTP_URL=http://127.0.0.1:14000 \
            TMA1_TEST_DATABASE_READER="reader:$(password reader:ro)" \
            deno test -A --no-check tests/store_suite_test.ts

      - name: Check that GreptimeDB stored every view
        run: "! grep 'will lack a view' \"$RUNNER_TEMP/tma1.log\""

      - if: failure()
        run: tail -n 200 "$RUNNER_TEMP/tma1.log" ~/.tma1/data/greptimedb/logs/*
