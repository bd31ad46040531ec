/* namespace.h - makes cuda::std another name for std, so that its types have one layout on host and device. */
#pragma once

namespace std {}
namespace cuda { namespace std = ::std; }
