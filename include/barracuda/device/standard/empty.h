/* empty.h - stands for the headers that hold nothing for device code. */
#pragma once
