package dev.cohort.launcher;

/** The processors to which each rank, with all its threads, is kept. It needs Linux. */
public enum Binding {
  /** Any that the job may use. */
  NONE,
  /** One hardware thread. */
  HWTHREAD,
  /** The hardware threads of one core. */
  CORE,
  /** Those of one NUMA domain. */
  NUMA,
  /** Those of one socket. */
  SOCKET
}
