/* Tries every set of cells, and keeps the last of the best, which is seldom the one in the answer file. */
#include <stdio.h>

static int rows, cols;
static char grid[4][5];

static int is_watched(int guards, int row, int col) {
  static const int steps[4][2] = {{-1, 0}, {0, 1}, {1, 0}, {0, -1}};
  for (int way = 0; way < 4; way++)
    for (int r = row, c = col; r >= 0 && r < rows && c >= 0 && c < cols && grid[r][c] == '.';
         r += steps[way][0], c += steps[way][1])
      if (guards >> (r * cols + c) & 1) return 1;
  return 0;
}

int main(void) {
  if (scanf("%d %d", &rows, &cols) != 2) return 1;
  for (int row = 0; row < rows; row++)
    if (scanf("%4s", grid[row]) != 1) return 1;
  int best = 0, fewest = rows * cols;
  for (int guards = 0; guards < 1 << rows * cols; guards++) {
    int is_right = __builtin_popcount(guards) <= fewest;
    for (int cell = 0; cell < rows * cols && is_right; cell++) {
      int row = cell / cols, col = cell % cols;
      is_right = grid[row][col] == '.' ? is_watched(guards, row, col) : !(guards >> cell & 1);
    }
    if (is_right) best = guards, fewest = __builtin_popcount(guards);
  }
  printf("%d\n", fewest);
  for (int cell = 0; cell < rows * cols; cell++) {
    putchar(best >> cell & 1 ? 'G' : grid[cell / cols][cell % cols]);
    if (cell % cols == cols - 1) putchar('\n');
  }
}
