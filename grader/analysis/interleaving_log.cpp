#include "analysis/interleaving_log.h"

namespace grader::analysis {

void InterleavingLog::on_exchange(const sim::Exchange& exchange) {
  constexpr uint64_t kMostEvents = 1 << 20;
  if (++events_ > kMostEvents) return;
  const uint64_t block = exchange.warp->block->index;
  const Event event{block,         exchange.warp->index * sim::kLanes + exchange.lane,
                    exchange.site, exchange.deed,
                    exchange.bits, events_};
  const isa::Type type = exchange.step->source.types[0];
  if (type == isa::Type::kF32 || type == isa::Type::kF64) floats_.insert(exchange.region);
  // Shared addresses have 32 bits, and each block has its own.
  const uint64_t owner = exchange.region->space == MemorySpace::kShared ? ~block << 32 : 0;
  Element& element = elements_[owner + exchange.region->address + exchange.offset];
  if (event.deed == Deed::kWritesUnseen) {
    if (element.first_read) offer(Worth::kEarlyRead, {*element.first_read, event}, exchange);
    element.held = event;
  } else if (event.deed == Deed::kWrites || event.deed == Deed::kUpdates) {
    on_change(element, event, exchange);
  } else {
    on_read(element, event, exchange);
  }
}

void InterleavingLog::on_read(Element& element, const Event& event, const sim::Exchange& exchange) {
  const bool waits = exchange.step->memory->may_spin;
  if (element.held && element.held->block != event.block && element.held->bits != event.bits &&
      !waits)
    offer(Worth::kMissedStore, {*element.held, event}, exchange);
  if (event.deed == Deed::kReadsUnwritten && !element.held)
    offer(Worth::kEarlyRead, {event}, exchange);
  if (event.deed == Deed::kFailsToSwap && element.change) {
    std::vector<Event> events = {*element.change, event};
    const auto own = element.reads.find(event.author());
    if (own != element.reads.end() && own->second.number < element.change->number)
      events.insert(events.begin(), own->second);
    offer(Worth::kFailedSwap, events, exchange);
  }
  element.reads[event.author()] = event;
  if (!element.first_read && !waits) element.first_read = event;
}

void InterleavingLog::on_change(Element& element, Event event, const sim::Exchange& exchange) {
  const auto own_read = element.reads.extract(event.author());
  const bool follows_another = element.change && element.change->author() != event.author();
  if (follows_another && event.deed == Deed::kWrites && own_read &&
      own_read.mapped().number < element.change->number) {
    Event overwrite = event;
    overwrite.deed = Deed::kOverwrites;
    offer(Worth::kLostStore, {own_read.mapped(), *element.change, overwrite}, exchange);
  } else if (element.first_read && element.first_read->author() != event.author()) {
    const bool was_unwritten = element.first_read->deed == Deed::kReadsUnwritten;
    offer(was_unwritten ? Worth::kMissedStore : Worth::kEarlyRead, {*element.first_read, event},
          exchange);
  } else if (follows_another) {
    offer(Worth::kOrderOfUpdates, {*element.change, event}, exchange);
  }
  element.change = event;
  element.first_read.reset();
}

void InterleavingLog::offer(Worth worth, const std::vector<Event>& events,
                            const sim::Exchange& exchange) {
  // The last store to be lost is the one that the result shows.
  if (worth < best_ || (worth == best_ && worth != Worth::kLostStore)) return;
  best_ = worth;
  const sim::Region& region = *exchange.region;
  Interleaving& shown = context_.report.interleaving = {
      region.place_of(region.address + exchange.offset, exchange.step->memory->element_bytes),
      floats_.contains(&region), context_.launch.grid, context_.launch.block};
  for (const Event& event : events) {
    shown.turns.push_back({context_.findings.thread(event.block, event.thread, {}, event.site),
                           event.deed, event.bits});
  }
}

}  // namespace grader::analysis
