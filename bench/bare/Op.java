/** The operators of the examples. */
enum Op {
  SUM,
  MAX
}
