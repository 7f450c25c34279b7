/* Watches every cell, with far too many guards. */
#include <stdio.h>

int main(void) {
  char rows[32];
  int length = 0, guards = 0, letter;
  if (scanf("%*d %*d ") == EOF) return 1;
  while ((letter = getchar()) != EOF) {
    guards += letter == '.';
    rows[length++] = letter == '.' ? 'G' : letter;
  }
  printf("%d\n%.*s", guards, length, rows);
}
