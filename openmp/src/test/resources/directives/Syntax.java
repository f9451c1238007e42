import module java.base;

sealed interface Shape permits Circle, Square {}

record Circle(int radius) implements Shape {}

record Square(int side) implements Shape {}

enum Size {
  SMALL(3),
  LARGE(9);

  final int[] squares;

  Size(int n) {
    squares = new int[n];
    //omp parallel for
    for (int i = 0; i < n; i++) squares[i] = i * i;
  }
}

static final int[] TABLE = new int[20];

static class Base {
  final int value;

  static {
    //omp parallel for
    for (int i = 0; i < TABLE.length; i++) TABLE[i] = cube(i);
  }

  Base(int value) {
    this.value = value;
  }

  int weight() {
    return 2;
  }
}

static int cube(int i) {
  return i * i * i;
}

static class Derived extends Base {
  final int[] cells;

  Derived(int n) {
    int sum = 0;
    //omp parallel for reduction(+:sum)
    for (int i = 0; i < n; i++) sum += i;
    super(sum);
    cells = new int[n];
    //omp parallel for
    for (int i = 0; i < n; i++) cells[i] = super.weight() * value + i;
  }
}

static Object constructors() {
  return new Object[] {new Derived(9).cells, Size.LARGE.squares, TABLE};
}

static Object patterns() {
  List<Object> things = List.of(new Circle(2), new Square(3), "text", new Circle(9), 4);
  int sum = 0;
  Object outer = "outer";
  if (!(outer instanceof String word)) return null;
  //omp parallel for reduction(+:sum) firstprivate(word)
  for (Object thing : things) {
    sum += switch (thing) {
      case Circle(int radius) when radius > 5 -> radius;
      case Circle _ -> 1;
      case Square(var side) -> {
        int area = side * side;
        yield area;
      }
      case String text -> """
          a block
          """.length() + text.length() + word.length();
      default -> 0;
    };
  }
  return sum;
}

static Object lambdasAndLocalClasses() throws Exception {
  IntFunction<Long> triangle = n -> {
    long sum = 0;
    //omp parallel for reduction(+:sum)
    for (int i = 0; i <= n; i++) sum += i;
    return sum;
  };
  long[] out = new long[6];
  int größe = 2;
  //omp parallel for firstprivate(größe)
  for (int i = 0; i < out.length; i++) {
    record Pair(int a, int b) {}
    int k = i;
    Callable<Long> call = new Callable<>() {
      public Long call() {
        return triangle.apply(k) + new Pair(größe, k).a();
      }
    };
    try (var _ = new StringReader("")) {
      out[i] = call.call();
    }
  }
  return out;
}

static Object inSwitches() {
  int n = 5;
  return switch (n) {
    case 5 -> {
      int sum = 0;
      //omp parallel for reduction(+:sum)
      for (int i = 0; i < n; i++) sum += i;
      yield sum;
    }
    default -> 0;
  };
}

static Object namesThatClash() {
  int dev = 1, java = 2, omp = 3, loop$1 = 4, Float = 5;
  double most = 0;
  //omp parallel for reduction(max:most)
  for (int i = 0; i < 9; i++) most = Math.max(most, i + dev + java + omp + loop$1 + Float);
  return most;
}

static Object regionThatAlwaysThrows() {
  try {
    return fails();
  } catch (IllegalStateException e) {
    return e.getMessage();
  }
}

static int fails() {
  //omp parallel
  {
    throw new IllegalStateException("always");
  }
}

void main() {}
