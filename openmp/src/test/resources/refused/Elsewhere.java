class Elsewhere {
  static int read() {
    return Hidden.shared;
  }

  static int sumOf(int i) {
    return Hidden.sums[i];
  }

  static int setting() {
    return Hidden.SETTING.get();
  }

  static class Override extends Hidden {
    int hook() {
      return own;
    }
  }
}
