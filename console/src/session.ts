/** The operator's key and name. They are kept in sessionStorage, and so end with the tab. */
export interface Session {
  key: string;
  operator: string;
}

const NAME = 'turnkeep.session';

export function currentSession(): Session | null {
  return JSON.parse(sessionStorage.getItem(NAME) ?? 'null') as Session | null;
}

export function keepSession(session: Session): void {
  sessionStorage.setItem(NAME, JSON.stringify(session));
}

/** The reload drops all that was read with the key. */
export function signOut(): void {
  sessionStorage.clear();
  location.reload();
}
