# Sharing with OpenGL, on Mesa's software renderer and an X server without a screen.
. tests/support/check.sh
export BARRACUDA_DEVICE=sim LIBGL_ALWAYS_SOFTWARE=1

if ! command -v c++ >/dev/null || ! command -v xvfb-run >/dev/null || [ ! -f /usr/include/GL/freeglut.h ]; then
    skip "sharing with OpenGL" "apt-get install g++ xvfb xauth libgl1-mesa-dri freeglut3-dev"
    exit
fi

# Mesa keeps memory to the end, which a sanitizer would call leaked.
shares() {
    "$barracuda" --gfx1100 -std=c++17 tests/unit/runtime/graphics/sharing.cu -lglut -lGL -o "$work/sharing" &&
        ASAN_OPTIONS=detect_leaks=0 xvfb-run -a timeout 100 "$work/sharing"
}
check "buffers and images are shared with OpenGL" shares
