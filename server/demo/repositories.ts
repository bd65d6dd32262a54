/** The made-up code that the demo's agents work on. */

export interface Task {
  branch: string;
  /** The same wish, as asked with care, in passing, and in haste. */
  prompts: [careful: string, passing: string, hasty: string];
  symbol: string;
  file: string;
  test: string;
  before: string;
  after: string;
  cause: string;
}

export interface Repository {
  name: string;
  language: string;
  buildCommand: string;
  testCommand: string;
  docs: string;
  passed: string;
  compileError(task: Task): string;
  testFailure(task: Task): string;
  tasks: Task[];
}

const storefront: Repository = {
  name: "storefront",
  language: "TypeScript",
  buildCommand: "npm run build",
  testCommand: "npm test",
  docs: "https://example.com/docs/intl-number-format",
  passed: " Test Files  24 passed (24)\n      Tests  187 passed (187)",
  compileError: ({ file, symbol }) => `${file}(42,11): error TS2554: Expected 2 arguments to '${symbol}', but got 1.`,
  testFailure: ({ test, symbol }) =>
    ` FAIL  ${test} > ${symbol} handles the edge case\nAssertionError: expected 1999 to be 2000\n      Tests  1 failed | 186 passed (187)`,
  tasks: [{
    branch: "fix/cart-rounding",
    prompts: [
      "Fix the rounding in `cartTotal` (src/cart/total.ts:42). Three items at 6.665 should come to 20.00, but we get:\n\n```\nAssertionError: expected 1999 to be 2000\n```\n\nRound once, after the sum, and add a test.",
      "Fix the cart total, it is sometimes a cent off",
      "cart is broken",
    ],
    symbol: "cartTotal",
    file: "src/cart/total.ts",
    test: "src/cart/total.test.ts",
    before: "  const cents = lines.map((line) => Math.floor(line.price * line.quantity * 100));\n  return sum(cents);",
    after: "  const exact = sum(lines.map((line) => line.price * line.quantity));\n  return Math.round(exact * 100);",
    cause: "each line was rounded down before the sum",
  }, {
    branch: "feat/search-debounce",
    prompts: [
      "Add a 200 ms debounce to `useProductSearch` in src/search/use_search.ts. It should cancel the request in flight, so that an old answer never replaces a newer one.",
      "Add a debounce to the product search box",
      "make search better",
    ],
    symbol: "useProductSearch",
    file: "src/search/use_search.ts",
    test: "src/search/use_search.test.ts",
    before: "  useEffect(() => void search(query).then(setResults), [query]);",
    after:
      "  useEffect(() => {\n    const abort = new AbortController();\n    const timer = setTimeout(() => search(query, abort.signal).then(setResults), 200);\n    return () => (clearTimeout(timer), abort.abort());\n  }, [query]);",
    cause: "every keystroke sent a request, and answers could arrive out of order",
  }],
};

const billingApi: Repository = {
  name: "billing-api",
  language: "Go",
  buildCommand: "go build ./...",
  testCommand: "go test ./...",
  docs: "https://example.org/guides/idempotent-requests",
  passed: "ok  \tbilling/invoice\t0.412s\nok  \tbilling/webhook\t1.087s",
  compileError: ({ file, symbol }) => `${file}:58:14: not enough arguments in call to ${symbol}`,
  testFailure: ({ test, symbol }) =>
    `--- FAIL: Test${symbol} (0.02s)\n    ${test.split("/").at(-1)}:31: got 2 charges, want 1\nFAIL`,
  tasks: [{
    branch: "fix/double-charge",
    prompts: [
      "Fix the double charge in `HandlePayment` (webhook/payment.go). When the provider retries, we insert a second row. Expected: one charge for each event id, and a 200 for the repeat.",
      "Debug why some customers are charged twice",
      "fix the webhook thing",
    ],
    symbol: "HandlePayment",
    file: "webhook/payment.go",
    test: "webhook/payment_test.go",
    before: "\treturn s.charges.Insert(ctx, charge)",
    after:
      "\terr := s.charges.InsertOnce(ctx, event.ID, charge)\n\tif errors.Is(err, ErrSeen) {\n\t\treturn nil\n\t}\n\treturn err",
    cause: "a retried event was treated as a new one",
  }, {
    branch: "refactor/invoice-paging",
    prompts: [
      "Refactor `ListInvoices` in invoice/list.go to page by cursor instead of OFFSET. Page 500 takes 4 s now and should take under 50 ms. Keep the JSON as it is.",
      "Refactor the invoice list so that deep pages are fast",
      "too slow",
    ],
    symbol: "ListInvoices",
    file: "invoice/list.go",
    test: "invoice/list_test.go",
    before: '\trows, err := db.Query(ctx, "SELECT * FROM invoices ORDER BY id LIMIT $1 OFFSET $2", size, page*size)',
    after: '\trows, err := db.Query(ctx, "SELECT * FROM invoices WHERE id > $2 ORDER BY id LIMIT $1", size, after)',
    cause: "OFFSET reads every row that it skips",
  }],
};

const dataPipeline: Repository = {
  name: "data-pipeline",
  language: "Python",
  buildCommand: "mypy pipeline",
  testCommand: "pytest -q",
  docs: "https://example.net/reference/time-zones",
  passed: "96 passed in 4.18s",
  compileError: ({ file, symbol }) =>
    `${file}:27: error: Missing positional argument in call to "${symbol}"  [call-arg]`,
  testFailure: ({ test, symbol }) => `FAILED ${test}::test_${symbol} - assert 23 == 24\n1 failed, 95 passed in 4.31s`,
  tasks: [{
    branch: "fix/daylight-saving",
    prompts: [
      "Fix `daily_window` in pipeline/windows.py: it drops an hour when daylight saving time ends. tests/test_windows.py fails with `assert 23 == 24`. It should run from local midnight to local midnight.",
      "Explain why the daily report lost an hour last Sunday, then fix it",
      "numbers look wrong??",
    ],
    symbol: "daily_window",
    file: "pipeline/windows.py",
    test: "tests/test_windows.py",
    before: "    return start, start + timedelta(hours=24)",
    after: "    end = datetime.combine(day + timedelta(days=1), time.min, zone)\n    return start, end",
    cause: "a day was taken to be 24 hours long",
  }, {
    branch: "feat/stream-csv",
    prompts: [
      "Update `load_orders` in pipeline/load.py to read in chunks of 50,000 rows. The nightly job dies with `MemoryError` on the 6 GB export, and should stay under 1 GB.",
      "Update the order loader to use less memory",
      "it crashed again",
    ],
    symbol: "load_orders",
    file: "pipeline/load.py",
    test: "tests/test_load.py",
    before: "    yield clean(read_csv(path))",
    after: "    for chunk in read_csv(path, chunksize=50_000):\n        yield clean(chunk)",
    cause: "the whole file was read before the first row was used",
  }],
};

/** The busiest one is here more than once. */
export const REPOSITORIES = [storefront, storefront, storefront, billingApi, billingApi, dataPipeline];
