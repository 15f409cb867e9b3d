import { writeJson } from '../../data/json.ts';
import { masked } from '../../data/mask.ts';
import { notSent } from './failures.ts';

/** Shorter texts are too likely to be a part of an honest result. */
const SHORTEST_HIDDEN = 6;
/** Tokens that were issued for a while and then replaced are forgotten beyond this many. */
const SECRETS_KEPT = 100;

/** The variables that one connection reads. It remembers each secret, to keep it out of results and errors. */
export class Environment {
  private secrets: string[] = [];

  constructor(
    readonly connection: string,
    private readonly variables: NodeJS.ProcessEnv,
  ) {}

  optional(name: string | undefined): string | undefined {
    return (name && this.variables[name]?.trim()) || undefined;
  }

  required(name: string | undefined, fallback?: string): string {
    const value = this.optional(name) ?? fallback;
    if (value === undefined)
      throw notSent('NO_CONNECTION', `The connection ${this.connection} needs ${name} to be set.`);
    return value;
  }

  url(name: string | undefined, fallback?: string): URL {
    const url = URL.parse(this.required(name, fallback));
    if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url;
    throw notSent('NO_CONNECTION', `${name} must be an http or https URL, with no credentials in it.`);
  }

  secret(name: string): string {
    const value = this.required(name);
    if (/[^\x20-\x7e]/.test(value))
      throw notSent('NO_CONNECTION', `${name} has a character that no header can carry.`);
    return this.remember(value);
  }

  remember(secret: string): string {
    if (secret.length >= SHORTEST_HIDDEN) {
      // As it would be echoed in a URL or in JSON text, too.
      const forms = [writeJson(secret).slice(1, -1), encodeURIComponent(secret.toWellFormed()), secret];
      this.secrets = [...new Set([...forms, ...this.secrets])].slice(0, SECRETS_KEPT);
    }
    return secret;
  }

  hide(text: string): string {
    return masked(text, this.secrets);
  }
}
