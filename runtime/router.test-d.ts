import {
  type ArgSpec,
  type ArgsSchema,
  type CommandSpec,
  createRouter,
  httpGet,
  httpPost,
  type ParsedArgv,
  type ResolvedArgs,
  type Router,
} from "./index.ts";

type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;

/** `typeOf(value).is<T>(true)` compiles only when the value's type is exactly T. */
declare function typeOf<Actual>(value: Actual): { is<Expected>(proof: Same<Actual, Expected>): void };

// @ts-expect-error The check itself can fail.
typeOf("a" as string).is<"a">(true);

const router = createRouter({
  name: "report",
  commonArgs: { token: { type: "string", required: true }, limit: { type: "string" } },
});

router.command({
  name: "every-type",
  description: "",
  args: {
    text: { type: "string" },
    count: { type: "number", default: 100 },
    dryRun: { type: "boolean", default: true },
    tags: { type: "list", default: [] },
    filter: { type: "json" },
    page: { type: "json", default: { size: 10, exact: false } },
    nothing: { type: "json", default: null },
  },
  handler(args, raw) {
    typeOf(args.text).is<string>(true);
    typeOf(args.count).is<number>(true);
    typeOf(args.dryRun).is<boolean>(true);
    typeOf(args.tags).is<string[]>(true);
    typeOf(args.filter).is<unknown>(true);
    typeOf(args.page).is<{ size: number; exact: boolean }>(true);
    typeOf(args.nothing).is<unknown>(true);
    typeOf(args.token).is<string>(true);
    typeOf(raw).is<ParsedArgv>(true);
    // @ts-expect-error A name that was not declared is a typo.
    args.dryrun;
  },
});

router.command({
  name: "choices",
  description: "",
  args: {
    optional: { type: "string", choices: ["a", "b"] as const },
    required: { type: "string", choices: ["a", "b"] as const, required: true },
    defaulted: { type: "string", choices: ["a", "b"], default: "a" },
    maybeDefaulted: { type: "string", choices: ["a", "b"], default: undefined as "a" | undefined },
    several: { type: "list", choices: ["a", "b"] },
    computed: { type: "string", choices: Object.keys({}) },
  },
  handler(args) {
    typeOf(args.optional).is<"a" | "b" | "">(true);
    typeOf(args.required).is<"a" | "b">(true);
    typeOf(args.defaulted).is<"a" | "b">(true);
    typeOf(args.maybeDefaulted).is<"a" | "b" | "">(true);
    typeOf(args.several).is<("a" | "b")[]>(true);
    typeOf(args.computed).is<string>(true);
  },
});

router
  .command({
    name: "override",
    description: "",
    args: { limit: { type: "number" } },
    handler: ({ limit }) => typeOf(limit).is<number>(true),
  })
  .command({ name: "chained", description: "", handler: async ({ limit }) => typeOf(limit).is<string>(true) });

// @ts-expect-error There are five types.
router.command({ name: "bad", description: "", args: { when: { type: "date" } }, handler() {} });

// Declarations, commands and routers can be kept in other files, under the exported types.
const shared = {
  env: { type: "string", choices: ["a"], required: true },
  ids: { type: "list", default: ["1"] },
} as const;
declare const resolved: ResolvedArgs<typeof shared>;
typeOf(resolved).is<{ env: "a"; ids: string[] }>(true);

const checked = { size: { type: "number" } } satisfies ArgsSchema;
const typedCommand: CommandSpec<typeof checked> = {
  name: "typed",
  description: "",
  args: checked,
  handler: ({ size }) => typeOf(size).is<number>(true),
};
const looseArg: ArgSpec = { type: "string" };
const looseCommand: CommandSpec = { name: "loose", description: "", args: { looseArg }, handler: (args) => args.any };
declare function register(target: Router): void;
register(router.command(typedCommand).command(looseCommand));
register(createRouter({ name: "bare" }).command(typedCommand).command(looseCommand));

typeOf((await httpGet<{ id: number }>("")).data).is<{ id: number } | null>(true);
typeOf((await httpPost("", {})).data).is<unknown>(true);
// @ts-expect-error A GET has no body.
httpGet("", { body: "" });
