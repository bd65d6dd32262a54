import { type Ecosystem, mentioned, type Stack, type Top } from "./ecosystem.ts";
import { JAVASCRIPT } from "./javascript.ts";

const PYTHON_MANIFESTS = [
  "pyproject.toml",
  "setup.py",
  "setup.cfg",
  "requirements.txt",
  "requirements-dev.txt",
  "Pipfile",
];
const GRADLE_MANIFESTS = ["build.gradle.kts", "build.gradle"];

/** The first that a checkout has names its language. JavaScript comes late: many others keep one for their assets. */
export const ECOSYSTEMS: Ecosystem[] = [
  {
    manifests: ["go.mod"],
    describe: (top) => ({
      ...toolchain("go", "go", "go build ./...", "go test ./..."),
      testFramework: "go test",
      frameworks: mentioned(top.text("go.mod").replace(/^module .*|.*\/\/ indirect/gm, ""), [
        ...["gin", "echo", "fiber", "chi", "cobra", "grpc", "gorm"],
      ]),
    }),
  },
  {
    manifests: ["Cargo.toml"],
    describe: (top) => ({
      ...toolchain("rust", "cargo", "cargo build", "cargo test"),
      testFramework: "cargo test",
      frameworks: mentioned(top.text("Cargo.toml"), ["axum", "actix-web", "rocket", "tauri", "bevy", "tokio", "clap"]),
    }),
  },
  {
    manifests: PYTHON_MANIFESTS,
    describe(top): Stack {
      const text = PYTHON_MANIFESTS.map(top.text).join("\n");
      const runner = pythonRunner(top, text);
      const pytest = mentioned(text, ["pytest"]).length > 0 || ["pytest.ini", "conftest.py"].some(top.has);
      const test = pytest ? "pytest" : top.has("manage.py") ? "python manage.py test" : undefined;
      return {
        ...toolchain("python", runner ?? "pip", undefined, test && runner ? `${runner} run ${test}` : test),
        testFramework: pytest ? "pytest" : undefined,
        frameworks: mentioned(text, ["django", "flask", "fastapi", "streamlit", "sqlalchemy", "torch", "tensorflow"]),
      };
    },
  },
  {
    manifests: ["pom.xml", ...GRADLE_MANIFESTS],
    describe(top): Stack {
      const text = ["pom.xml", ...GRADLE_MANIFESTS].map(top.text).join("\n");
      const language = /kotlin(?:\("|\.jvm|\.android|-maven-plugin)/.test(text) ? "kotlin" : "java";
      const [maven, gradle] = [top.has("mvnw") ? "./mvnw" : "mvn", top.has("gradlew") ? "./gradlew" : "gradle"];
      return {
        ...top.has("pom.xml")
          ? toolchain(language, "maven", `${maven} package`, `${maven} test`)
          : toolchain(language, "gradle", `${gradle} build`, `${gradle} test`),
        testFramework: mentioned(text, ["junit", "testng", "kotest"])[0],
        frameworks: mentioned(text, ["springframework", "quarkus", "ktor"]).map((name) =>
          name.replace("framework", "")
        ),
      };
    },
  },
  {
    manifests: ["composer.json"],
    describe(top): Stack {
      const [testFramework] = mentioned(top.text("composer.json"), ["pest", "phpunit"]);
      const frameworks = mentioned(top.text("composer.json"), ["laravel", "symfony"]);
      return {
        ...toolchain("php", "composer", undefined, testFramework && `vendor/bin/${testFramework}`),
        testFramework,
        frameworks,
      };
    },
  },
  {
    manifests: ["mix.exs"],
    describe: (top) => ({
      ...toolchain("elixir", "mix", "mix compile", "mix test"),
      testFramework: "exunit",
      frameworks: mentioned(top.text("mix.exs"), ["phoenix"]),
    }),
  },
  {
    manifests: ["Gemfile"],
    describe(top): Stack {
      const testFramework = top.text("Gemfile").match(/\b(?:rspec|minitest)\b/)?.[0];
      const test = testFramework === "rspec" ? "bundle exec rspec" : undefined;
      const frameworks = mentioned(top.text("Gemfile"), ["rails", "sinatra", "jekyll"]);
      return { ...toolchain("ruby", "bundler", undefined, test), testFramework, frameworks };
    },
  },
  { manifests: ["Package.swift"], describe: () => toolchain("swift", "swiftpm", "swift build", "swift test") },
  JAVASCRIPT,
  {
    manifests: ["CMakeLists.txt"],
    describe: (top) => ({
      language: /\bCXX\b|\.(?:cpp|cc)\b|CMAKE_CXX/.test(top.text("CMakeLists.txt")) ? "c++" : "c",
      buildSystem: "cmake",
    }),
  },
  {
    manifests: ["Makefile"],
    describe: (top) =>
      toolchain(undefined, "make", "make", /^test *:/m.test(top.text("Makefile")) ? "make test" : undefined),
  },
];

function pythonRunner(top: Top, manifests: string): string | undefined {
  if (top.has("uv.lock")) return "uv";
  if (manifests.includes("[tool.poetry")) return "poetry";
  return top.has("Pipfile") ? "pipenv" : undefined;
}

function toolchain(
  language: string | undefined,
  buildSystem: string,
  buildCommand?: string,
  testCommand?: string,
): Stack {
  return { language, buildSystem, buildCommand, testCommand };
}
