package dev.cohort.mpi.control;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(value = OS.LINUX, disabledReason = "it needs a connect that waits for the backlog")
class PmiConnectTest {
  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void anInterruptInTheMidstOfConnectingOnlyStaysSet(@TempDir Path folder) throws Exception {
    var address = UnixDomainSocketAddress.of(folder.resolve("s"));
    try (var server = ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address, 1);
        var _ = SocketChannel.open(address);
        var _ = SocketChannel.open(address)) {
      var keptInterrupt =
          new FutureTask<>(
              () -> {
                PmiSocket.connect(address.getPath()).close();
                return Thread.interrupted();
              });
      Thread caller = Thread.ofPlatform().daemon().start(keptInterrupt);
      while (!Arrays.toString(caller.getStackTrace()).contains("connect0")) {
        Thread.sleep(1);
      }
      caller.interrupt();
      server.accept().close();
      server.accept().close();
      assertThat(keptInterrupt.get()).isTrue();
    }
  }
}
