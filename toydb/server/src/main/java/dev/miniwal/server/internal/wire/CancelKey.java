package dev.miniwal.server.internal.wire;

/** What a client is given at login, and shows on a second connection to cancel a statement of the first. */
public record CancelKey(int id, int secret) {}
