import { X509Certificate } from 'node:crypto';
import { resolve } from 'node:path';
import { createSecureContext, rootCertificates, type SecureContext } from 'node:tls';
import type { Tls } from '../../../config-repo/packs/connections.ts';
import { readText } from '../../../config-repo/packs/pack-files.ts';
import { messageOf } from '../../../data/errors.ts';
import type { Environment } from '../environment.ts';

/** The authorities that a connection trusts and the certificate that it shows. Its files are relative to `dir`. */
export function secureContextOf(tls: Tls, env: Environment, dir: string): SecureContext {
  const read = (variable: string | undefined, file?: string): string | undefined =>
    (variable ?? file) && readText(resolve(dir, env.required(variable, file)));
  const ca = read(tls.caFileEnv, tls.caFile);
  const own = {
    cert: read(tls.certFileEnv, tls.certFile),
    key: read(tls.keyFileEnv),
    passphrase: tls.passphraseEnv && env.remember(env.required(tls.passphraseEnv)),
  };
  // Node passes over an authority that it cannot read, and takes an empty file for none.
  if (ca !== undefined) explaining('The CA file is not a PEM certificate', () => new X509Certificate(ca));
  if (own.cert === '' || own.key === '')
    throw new Error('The file of the client certificate or key is empty.');
  // The public authorities stay, since a private service may get its tokens from a public issuer.
  return explaining('The client certificate and key cannot be used', () =>
    createSecureContext({ ...own, ca: ca && [...rootCertificates, ca] }),
  );
}

function explaining<T>(problem: string, work: () => T): T {
  try {
    return work();
  } catch (cause) {
    throw new Error(`${problem} (${messageOf(cause)}).`, { cause });
  }
}
