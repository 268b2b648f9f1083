#pragma once

// Users write paths; the catalog stores locations; the disk has local paths.
//   path      /logs/x, logs/x, hdfs://any-host/logs/x, file:///tmp/x
//   location  hdfs://localhost/logs/x, file:/tmp/x    (no `.`, `..` or final slash)
//   local     $SKEP_HOME/fs/logs/x, /tmp/x

#include <string>
#include <string_view>

namespace skep {

class Settings;

// A path without a scheme is on fs.defaultFS. A relative one starts from /user/NAME in skep's own
// file system and from the working directory in the machine's. Refuses other schemes by name.
std::string ResolvePath(std::string_view path, const Settings& settings);
// The same after LOCAL, where a path is the machine's.
std::string ResolveLocalPath(std::string_view path);
// The same for what is only to be read. Under `skep test`, the two above keep the machine's paths
// within the sandbox, and this one does so only if something is there.
std::string ResolveLocalSource(std::string_view path);

// Whether it is in the machine's own file system.
bool IsMachineLocation(std::string_view location);
// Without scheme and host: "/logs/x".
std::string_view PathOfLocation(std::string_view location);

// These take locations or local paths.
std::string JoinPath(std::string_view folder, std::string_view name);
std::string ParentPath(std::string_view path);
std::string_view BaseName(std::string_view path);
// Whether `path` is `folder` or lies below it, judged by their text.
bool IsWithin(std::string_view path, std::string_view folder);

// The login name, which owns new tables and names the home folder.
std::string UserName();

}  // namespace skep
