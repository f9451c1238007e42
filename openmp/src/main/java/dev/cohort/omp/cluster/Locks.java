package dev.cohort.omp.cluster;

import dev.cohort.omp.cluster.Manager.Answer;
import dev.cohort.omp.cluster.Manager.Request;
import dev.cohort.omp.cluster.page.LockNotices;
import dev.cohort.omp.cluster.wire.In;
import dev.cohort.omp.cluster.wire.Kind;
import dev.cohort.omp.cluster.wire.Out;
import dev.cohort.omp.cluster.wire.Post;
import dev.cohort.omp.cluster.wire.Post.Letter;
import dev.cohort.omp.cluster.wire.Stats.Count;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** A node's side of the {@link Manager}: releases carry its changes, and grants the others'. */
final class Locks {
  private static final Answer[] ANSWERS = Answer.values();

  private record News(int sender, In update, In notices) {}

  private final Memory memory;
  private final Post post;
  private final Tallies tallies;
  private final Output output;
  private final LockNotices notices;
  private final Queue<News> unread = new ConcurrentLinkedQueue<>();

  /** The log's entries that this node has made, and those that it has read. */
  private long made;

  private long read;

  Locks(Memory memory, Tallies tallies, Output output) {
    this.memory = memory;
    this.tallies = tallies;
    this.output = output;
    post = memory.post;
    notices = new LockNotices(memory.pages);
    post.handle(Kind.GRANT, this::takeGrant);
  }

  private void takeGrant(Letter letter) {
    for (In all = letter.body().getPart(); all.hasMore(); ) {
      int sender = all.getInt();
      In news = all.getPart();
      unread.add(new News(sender, news.getPart(), news.getPart()));
    }
    post.takeReply(letter);
  }

  /** Waits for a lock or a turn, and then sees all that was released before. */
  boolean acquire(Request request, String name, long number) {
    tallies.settle();
    return await(post.ask(0, Kind.MANAGE, message(request, name, number, new Out())));
  }

  /** Gives up a lock or a turn, with all that this node has changed. */
  void release(Request request, String name, long number) {
    tallies.settle();
    memory.run(() -> post.send(0, Kind.MANAGE, message(request, name, number, news())));
    count(1);
  }

  /** Releases, and then acquires. */
  void flush() {
    tallies.settle();
    await(memory.compute(() -> post.ask(0, Kind.MANAGE, message(Request.FLUSH, "", 0, news()))));
  }

  /** Returns the next of the numbers 0, 1, 2 and so on that have a name in this interval. */
  long next(String name) {
    Out request = message(Request.COUNT, name, 0, new Out());
    return post.awaitReply(post.ask(0, Kind.MANAGE, request)).getLong();
  }

  /** Sends the manager a request that has no answer and releases nothing. */
  void tell(Request request) {
    post.send(0, Kind.MANAGE, message(request, "", 0, new Out()));
  }

  private static Out message(Request request, String name, long number, Out news) {
    return new Out().putEnum(request).putString(name).putLong(number).putPart(news);
  }

  private Out news() {
    Out news = new Out();
    if (memory.inRegion) {
      Out update = memory.replicas.encoder(true).finish();
      Out written = notices.release();
      if (update.size() + written.size() > 0) {
        made++;
        post.stats.add(Count.UPDATE_BYTES, update.size());
        news.putPart(update).putPart(written);
      }
    }
    return news;
  }

  private boolean await(int ticket) {
    Answer answer = post.awaitReply(ticket).getEnum(ANSWERS);
    count(2);
    if (answer == Answer.CANCELLED) {
      throw new Abandoned();
    }
    // Even if the news are gone, another thread may be in the middle of them.
    memory.run(
        () -> {
          readNews(true);
          notices.refresh();
          memory.replicas.fill();
        });
    output.print();
    return answer == Answer.GRANTED;
  }

  private void count(int messages) {
    post.stats.add(Count.LOCK_MESSAGES, post.node == 0 ? 0 : messages);
  }

  private void readNews(boolean withNotices) {
    for (News news; (news = unread.poll()) != null; read++) {
      memory.replicas.apply(news.sender, news.update);
      if (withNotices) {
        notices.read(news.notices);
      }
    }
  }

  /** Returns how many of the log's entries this node has made. */
  long entries() {
    return made;
  }

  /** At a barrier: reads the log up to a length. The barrier's own notices repeat the log's. */
  void catchUp(long length) {
    readNews(false);
    if (made + read < length) {
      post.awaitReply(post.ask(0, Kind.MANAGE, message(Request.CATCH_UP, "", length, new Out())));
      count(2);
      readNews(false);
    }
  }
}
