import { license, version } from "../../package.json";
import { HOMEPAGE, RELEASES } from "./address.ts";
import { archiveOf, TARGETS } from "./targets.ts";

/** The Homebrew formula for the archives in `sums`, which maps a file's name to its SHA-256. */
export function formulaOf(sums: ReadonlyMap<string, string>): string {
  const systems = Object.entries({ darwin: "macos", linux: "linux" }).flatMap(([os, system]) => {
    const downloads = TARGETS.filter((target) => target.os === os && sums.has(archiveOf(target))).map(
      (target) => `    on_${target.cpu === "arm64" ? "arm" : "intel"} do
      url "${RELEASES}/download/v${version}/${archiveOf(target)}"
      sha256 "${sums.get(archiveOf(target))}"
    end\n`,
    );
    const oldest = os === "darwin" ? "    depends_on macos: :ventura\n" : "";
    return downloads.length > 0 ? [`  on_${system} do\n${oldest}${downloads.join("")}  end\n`] : [];
  });
  return `class Skillz < Formula
  desc "Toolchain for Agent Skills"
  homepage "${HOMEPAGE}"
  version "${version}"
  license "${license}"

${systems.join("\n")}
  def install
    bin.install "skillz"
    doc.install "THIRD_PARTY_NOTICES.txt"
    generate_completions_from_executable(bin/"skillz", "completions")
  end

  test do
    assert_equal version.to_s, shell_output("#{bin}/skillz --version").strip
    system bin/"skillz", "init", "demo"
    system bin/"skillz", "new", "daily-report", "--cwd", "demo"
    system bin/"skillz", "build", "--cwd", "demo"
    assert_path_exists testpath/"demo/packages/skills/daily-report/dist/daily-report.zip"
  end
end
`;
}
