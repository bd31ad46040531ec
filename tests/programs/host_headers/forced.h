// Read first by -Xcompiler -include.
#pragma once
constexpr int from_forced_header = 4;
