/** The scoreboard's calls in one API, on two ranks. A message is a whole array. */
interface Api {
  int MATRIX = 1024;
  int WINDOW = 64;

  int rank() throws Exception;

  void send(double[] data, int to) throws Exception;

  void receive(double[] into, int from) throws Exception;

  /** Returns a buffer that the nonblocking calls take. */
  default Object slot(int count) {
    return new double[count];
  }

  /** Starts a send on rank 0, or a receive on rank 1. */
  void start(int index, Object slot, int count, boolean sends) throws Exception;

  void await(int index) throws Exception;

  /** Sends or receives the first column of a square matrix. */
  void column(double[] matrix, int partner, boolean sends) throws Exception;

  void barrier() throws Exception;

  void broadcast(double[] data, int root) throws Exception;

  void reduce(double[] send, double[] receive, int root) throws Exception;

  void allReduce(double[] send, double[] receive) throws Exception;

  void allGather(double[] send, double[] receive) throws Exception;

  void allToAll(double[] send, double[] receive) throws Exception;
}
