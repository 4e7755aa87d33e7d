import { expect, test } from "bun:test";
import { Scratch } from "../../cmd/specs/harness.ts";
import { findGitRepository, resolveCommit, withoutCredentials } from "./git.ts";
import { listGitTree, readGitBlobs } from "./git-tree.ts";

function repository(tree) {
  const scratch = new Scratch(tree);
  for (const args of [["init"], ["add", "."], ["-c", "user.name=a", "-c", "user.email=a@b.test", "commit", "-m", "a"]])
    scratch.exec("git", args);
  return scratch;
}

test("a commit is read as it is stored, whatever its attributes and GIT_DIR say", async () => {
  const bytes = new Uint8Array([0, 255, 10, 13]);
  const scratch = repository({
    ".gitattributes": "*.txt eol=crlf export-ignore\n",
    "a/ü b.txt": "one\n",
    "a/data": bytes,
    "a/link": { link: "data" },
    "a/run": { executable: "" },
  });
  const env = { ...scratch.env, GIT_DIR: repository({ other: "" }).path(".git") };
  const found = await findGitRepository(scratch.path("a"), { env });
  expect(found.root).toBe(scratch.dir);
  const entries = await listGitTree(found, await resolveCommit(found, "HEAD"), ["a"]);
  const read = [];
  await readGitBlobs(found, entries, ({ path, kind, executable }, content) =>
    read.push({ path, kind, executable, content }),
  );
  expect(read).toEqual([
    { path: "a/data", kind: "file", executable: false, content: Buffer.from(bytes) },
    { path: "a/link", kind: "link", executable: false, content: Buffer.from("data") },
    { path: "a/run", kind: "file", executable: true, content: Buffer.from("") },
    { path: "a/ü b.txt", kind: "file", executable: false, content: Buffer.from("one\n") },
  ]);
  for (const revision of ["--all", "^HEAD", "gone"]) expect(await resolveCommit(found, revision)).toBeUndefined();
});

test("a missing git and a missing repository are named", async () => {
  const { dir, env } = new Scratch();
  await expect(findGitRepository(dir, { env })).rejects.toMatchObject({ code: "no_repository" });
  await expect(findGitRepository(dir, { env: { PATH: dir } })).rejects.toMatchObject({ code: "no_git" });
});

test("a URL is shown without its login", () => {
  expect(withoutCredentials("no 'https://me:p@ss@a.test/b?key=1' here")).toBe("no 'https://a.test/b' here");
});
