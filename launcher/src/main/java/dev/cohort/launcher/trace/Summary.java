package dev.cohort.launcher.trace;

import dev.cohort.mpi.trace.Recording;
import dev.cohort.mpi.trace.Site;
import dev.cohort.mpi.trace.Traffic;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** The totals over a job's whole run, however much of its timeline was kept. */
final class Summary {
  /** In a larger job, a row of the traffic matrix stands for several ranks. */
  private static final int MOST_ROWS = 128;

  /** What all ranks' calls at a site add up to. */
  static final class SiteTotals {
    final int index;
    final Site site;
    long calls;
    long nanos;
    long longest;
    long bytes;

    private SiteTotals(int index, Site site) {
      this.index = index;
      this.site = site;
    }
  }

  /** A cell of the matrix, which counts either collective calls' traffic or all other. */
  record Cell(int from, int to, boolean collective) {}

  final Map<Site, SiteTotals> sites = new LinkedHashMap<>();
  final Map<Integer, Long> nanosByRank = new HashMap<>();
  final Map<Cell, Recording.Volume> matrix = new HashMap<>();
  int ranks;
  int ranksPerRow = 1;

  SiteTotals of(Site site) {
    return sites.computeIfAbsent(site, _ -> new SiteTotals(sites.size(), site));
  }

  void add(int rank, Recording recording) {
    ranks = recording.ranks();
    ranksPerRow = Math.ceilDiv(ranks, MOST_ROWS);
    recording.totals().forEach((site, totals) -> add(rank, of(recording.site(site)), totals));
    for (int other = 0; other < ranks; other++) {
      add(rank, other, false, recording.traffic(other, Traffic.MESSAGE));
      add(rank, other, true, recording.traffic(other, Traffic.COLLECTIVE));
      add(rank, other, false, recording.traffic(other, Traffic.PUT));
      add(other, rank, false, recording.traffic(other, Traffic.GET));
    }
  }

  void add(int rank, SiteTotals site, Recording.Totals totals) {
    site.calls += totals.calls();
    site.nanos += totals.nanos();
    site.longest = Math.max(site.longest, totals.longest());
    site.bytes += totals.bytes();
    nanosByRank.merge(rank, totals.nanos(), Long::sum);
  }

  private void add(int from, int to, boolean collective, Recording.Volume volume) {
    if (volume.messages() > 0) {
      matrix.merge(
          new Cell(from / ranksPerRow, to / ranksPerRow, collective),
          volume,
          (a, b) -> new Recording.Volume(a.messages() + b.messages(), a.bytes() + b.bytes()));
    }
  }
}
