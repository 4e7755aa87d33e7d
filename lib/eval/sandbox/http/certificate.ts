import "reflect-metadata";
import { KeyObject } from "node:crypto";
import { isIP } from "node:net";
import * as x509 from "@peculiar/x509";

const ALGORITHM = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
const DAY_MS = 86_400_000;

/** All in PEM. */
export interface Certificate {
  /** What a client has to trust. Its key is thrown away, so it can vouch for nothing else. */
  readonly authority: string;
  readonly cert: string;
  readonly key: string;
}

/** A certificate for these hosts, from an authority that is made for it. Python refuses one without the key ids. */
export async function createCertificate(hosts: readonly string[]): Promise<Certificate> {
  const newKeys = () => crypto.subtle.generateKey(ALGORITHM, true, ["sign", "verify"]);
  const [issuerKeys, keys] = await Promise.all([newKeys(), newKeys()]);
  const now = Date.now();
  const common = { signingAlgorithm: ALGORITHM, notBefore: new Date(now - DAY_MS), notAfter: new Date(now + DAY_MS) };
  const authority = await x509.X509CertificateGenerator.createSelfSigned({
    ...common,
    name: "CN=skillz task authority",
    keys: issuerKeys,
    extensions: [
      new x509.BasicConstraintsExtension(true, 0, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
      await x509.SubjectKeyIdentifierExtension.create(issuerKeys.publicKey),
    ],
  });
  const names = hosts.map((host) => host.replace(/^\[|\]$/g, ""));
  const cert = await x509.X509CertificateGenerator.create({
    ...common,
    subject: "CN=skillz task",
    issuer: authority.subject,
    publicKey: keys.publicKey,
    signingKey: issuerKeys.privateKey,
    extensions: [
      new x509.SubjectAlternativeNameExtension(names.map((value) => ({ type: isIP(value) ? "ip" : "dns", value }))),
      new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
      await x509.AuthorityKeyIdentifierExtension.create(issuerKeys.publicKey),
    ],
  });
  const key = KeyObject.from(keys.privateKey).export({ type: "pkcs8", format: "pem" }).toString();
  return { authority: authority.toString("pem"), cert: cert.toString("pem"), key };
}
