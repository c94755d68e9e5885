import { solveChallenge } from 'altcha-lib';
import { deriveKey } from 'altcha-lib/algorithms/web/pbkdf2';
import type { Challenge } from 'altcha-lib/types';

/** Does an ALTCHA proof of work, and gives its payload. Null if that took too long. */
export async function prove(challengeJson: string): Promise<string | null> {
  const challenge = JSON.parse(challengeJson) as Challenge;
  // WebCrypto works off the page's thread, so no worker is needed.
  const solution = await solveChallenge({ challenge, deriveKey });
  return solution && btoa(JSON.stringify({ challenge, solution }));
}
