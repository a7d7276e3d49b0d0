#pragma once

#include "engine/model/finding.hpp"

#include <nlohmann/json.hpp>

#include <cstdio>

namespace residua::cli {

/// Keys keep their order, and a number that is not finite is written as null.
using Json = nlohmann::ordered_json;

inline Json toJson(const std::vector<Finding>& findings) {
    Json list = Json::array();
    for (const Finding& finding : findings)
        list.push_back({{"code", finding.code},
                        {"severity", severityName(finding.severity)},
                        {"message", finding.message},
                        {"remedy", finding.remedy},
                        {"where", finding.where}});
    return list;
}

inline void printJson(const Json& json) {
    std::puts(json.dump(2, ' ', false, Json::error_handler_t::replace).c_str());
}

} // namespace residua::cli
