/** The start of a session's id stands for the session from this many characters on. */
export const MIN_ID_PREFIX = 6;
