// The VS Code extension as a .vsix, which is a zip with two XML files beside the extension's folder.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import manifest from "../../editors/vscode/manifest.json";
import { description } from "../../editors/vscode/package.nls.json";
import { license, version } from "../../package.json";
import { bundledPackages, enterProject, PROJECT } from "../project.ts";
import { jsonSchemas } from "../schemas.ts";
import { HOMEPAGE } from "./address.ts";
import { noticesOf } from "./notices.ts";

const SOURCE = join(PROJECT, "editors/vscode");

const CONTENT_TYPES = `<?xml version="1.0" encoding="utf-8"?>
<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
  <Default Extension=".js" ContentType="application/javascript"/>
  <Default Extension=".json" ContentType="application/json"/>
  <Default Extension=".txt" ContentType="text/plain"/>
  <Default Extension=".vsixmanifest" ContentType="text/xml"/>
</Types>
`;

const VSIX_MANIFEST = `<?xml version="1.0" encoding="utf-8"?>
<PackageManifest Version="2.0.0" xmlns="http://schemas.microsoft.com/developer/vsx-schema/2011">
  <Metadata>
    <Identity Language="en-US" Id="${manifest.name}" Version="${version}" Publisher="${manifest.publisher}"/>
    <DisplayName>${manifest.displayName}</DisplayName>
    <Description>${Bun.escapeHTML(description)}</Description>
    <Properties><Property Id="Microsoft.VisualStudio.Code.Engine" Value="${manifest.engines.vscode}"/></Properties>
  </Metadata>
  <Installation><InstallationTarget Id="Microsoft.VisualStudio.Code"/></Installation>
  <Dependencies/>
  <Assets><Asset Type="Microsoft.VisualStudio.Code.Manifest" Path="extension/package.json" Addressable="true"/></Assets>
</PackageManifest>
`;

export async function packExtension(): Promise<Uint8Array> {
  enterProject();
  const built = await Bun.build({
    entrypoints: [join(SOURCE, "extension.ts")],
    target: "node",
    format: "cjs",
    external: ["vscode"],
    minify: true,
    metafile: true,
  });
  const read = (folder: string, file: string): string => readFileSync(join(folder, file), "utf8");
  const extension = {
    "package.json": JSON.stringify({ ...manifest, version, license, homepage: HOMEPAGE }, null, 2),
    "package.nls.json": read(SOURCE, "package.nls.json"),
    "package.nls.zh-cn.json": read(SOURCE, "package.nls.zh-cn.json"),
    "extension.js": await new Response(built.outputs[0]).text(),
    "LICENSE.txt": read(PROJECT, "LICENSE"),
    "THIRD_PARTY_NOTICES.txt": noticesOf(bundledPackages(built)),
    ...Object.fromEntries(Object.entries(jsonSchemas()).map(([file, text]) => [`schemas/${file}`, text])),
  };
  const files = [
    ["extension.vsixmanifest", VSIX_MANIFEST] as const,
    ["[Content_Types].xml", CONTENT_TYPES] as const,
    ...Object.entries(extension).map(([path, text]) => [`extension/${path}`, text] as const),
  ];
  // A zip holds local time, so this date gives the same bytes in every time zone.
  const mtime = new Date(2000, 0, 1, 12);
  return zipSync(Object.fromEntries(files.map(([path, text]) => [path, Buffer.from(text)])), { mtime });
}
