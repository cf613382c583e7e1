// What a reader's browser keeps between visits. It may refuse to, and a page works without.

/** @returns {string | null} */
export function recall(key) {
  try {
    return localStorage.getItem(`vusim:${key}`);
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {string | null} text Null forgets it.
 * @returns {boolean} Whether the browser agreed.
 */
export function remember(key, text) {
  try {
    if (text === null) localStorage.removeItem(`vusim:${key}`);
    else localStorage.setItem(`vusim:${key}`, text);
    return true;
  } catch {
    return false;
  }
}
