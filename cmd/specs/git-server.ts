// `git http-backend` on loopback, for tests and benchmarks.

/** Answers a request of Git's smart protocol from the repositories below `root`. */
export async function answerAsGit(root: string, request: Request): Promise<Response> {
  const { pathname, search } = new URL(request.url);
  const env = {
    PATH: process.env.PATH,
    GIT_PROJECT_ROOT: root,
    GIT_HTTP_EXPORT_ALL: "1",
    GIT_PROTOCOL: request.headers.get("git-protocol") ?? "",
    HTTP_CONTENT_ENCODING: request.headers.get("content-encoding") ?? "",
    CONTENT_TYPE: request.headers.get("content-type") ?? "",
    REQUEST_METHOD: request.method,
    PATH_INFO: pathname,
    QUERY_STRING: search.slice(1),
  };
  const backend = Bun.spawn(["git", "http-backend"], { env, stdin: await request.blob(), stderr: "ignore" });
  const reply = Buffer.from(await new Response(backend.stdout).arrayBuffer());
  const end = reply.indexOf("\r\n\r\n");
  const fields = reply.toString("latin1", 0, end).split("\r\n");
  const headers = new Headers(fields.map((field) => field.split(": ") as [string, string]));
  return new Response(reply.subarray(end + 4), {
    status: Number.parseInt(headers.get("status") ?? "200", 10),
    headers,
  });
}
