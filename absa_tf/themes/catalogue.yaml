# Themes that recur in feedback, by field. Model-written.
#
# A theme's key is its name. After a slash comes the name to use if nearly all that is said is
# complaints. The cues, with commas between them, say what belongs under it. A cue is used only in a
# file that has its words, so short and plain ones serve best.

general:
  overall: >-
    liked overall, disliked overall, would recommend, would not recommend, will not return, good,
    great, very good, the best, excellent, nice, love it, like it, bad, poor, the worst, terrible,
    okay, disappointed, happy, satisfied, thank you, five stars, will buy again, great product, good
    experience, good company, great place, returned it, threw it away, stopped using it, do not like
    it, hate it, never again, do not buy, frustrating, annoying, needs improvement, could be better,
    please fix, fix it, please help, keep it up
  communication / poor communication: >-
    not informed, kept informed, wrong information, no explanation, clear information, no notice
  honesty / feels misled: scam, misleading, lied, trustworthy, broken promises, false advertising
  safety / safety concerns: feels unsafe, dangerous, hazard, sharp edges, caused injury, safe
  sales pressure: pushy sales, upselling, sales targets
  paperwork / too much paperwork: forms, documents required
  decline in quality: worse than before, gone downhill, used to be better, quality declined

customers:
  price and value / too expensive: >-
    price, value for money, overpriced, waste of money, not worth it, good value, affordable, price
    increase
  fees and charges / high fees: fees, hidden charges, extra fees, unfair fees, no fees, commission
  billing / billing errors: charged twice, overcharged, wrong bill, invoice, unexpected charge
  offers and rewards: >-
    discounts, promotions, good deals, vouchers, loyalty points, coupon not working
  refunds and returns: >-
    refund not received, refund refused, easy returns, return policy, warranty, compensation
  subscriptions: hard to cancel, subscription, automatic renewal, paywall, membership
  customer service / poor customer service: >-
    customer support, unhelpful support, helpful support, good service, poor service, problem not
    resolved, resolved quickly, complaint ignored
  reaching support / hard to reach support: >-
    long hold times, no reply, cannot reach anyone, no response, calls cut off, quick response,
    chatbot, phone not answered
  staff attitude / unhelpful staff: >-
    staff, rude staff, friendly staff, helpful staff, attentive staff, professional staff, ignored
    by staff, knowledgeable staff
  waiting times / long waits: long wait, long queues, slow service, quick service, no wait
  range and choice / limited choice: wide selection, limited selection, good variety, few options
  availability / out of stock: sold out, items unavailable, in stock, discontinued
  booking / booking problems: easy to book, hard to book, reservation, booking cancelled
  comparison with rivals / rivals are better: >-
    better than competitors, prefers alternative, better elsewhere, switching to another
  spam: too many emails, unwanted calls, junk mail
  disabled access: wheelchair access, accessibility, no lift

orders:
  delivery speed / late delivery: >-
    delivery, fast delivery, arrived late, slow shipping, arrived on time
  couriers and tracking: courier, delivery driver, tracking, parcel lost, never arrived
  packaging / arrives damaged: arrived damaged, well packed, poor packaging, box crushed
  order accuracy / wrong or missing items: >-
    wrong item sent, missing parts, wrong order, missing items
  ordering and checkout: easy to order, checkout, order cancelled, basket
  matching the description / not as described: >-
    as described, not as pictured, misleading listing, not genuine

goods:
  durability / breaks easily: >-
    durable, sturdy, lasts long, holds up well, breaks quickly, fell apart, did not last, tears
    easily, wears out, cracked, comes apart, destroyed, chewed up, flimsy, ripped, snapped, rusts
  build quality / cheaply made: >-
    quality, well made, poor quality, cheap material, thin material, good quality
  how well it works / does not work: >-
    works well, not working, will not open, stopped working, effective, ineffective, no difference,
    useless, does the job, good results, did not help
  size and fit / wrong size: >-
    size, too small, too big, fits well, does not fit, too tight, too short, too long, perfect size
  weight / too heavy: lightweight, heavy, bulky, portable
  comfort / uncomfortable: comfortable, soft, hurts, causes blisters
  appearance: looks good, design, colour, color, cute, stylish, ugly, looks cheap
  ease of use / hard to use: >-
    easy to use, difficult, easy, simple, user friendly, convenient, confusing, complicated, intuitive, awkward
    to use, hard to open
  setup and instructions / hard to set up: >-
    easy to install, hard to assemble, poor instructions, setup
  ease of cleaning / hard to clean: easy to clean, washes well, makes a mess
  leaks: leaking, not waterproof, spills, no leaks
  smell / bad smell: smells bad, smells good, scent, odor, fragrance
  noise / too noisy: noisy, loud, quiet, rattles
  battery: battery life, battery drains, does not charge, charging
  overheating: gets hot, overheats
  sound: sound quality, volume, bass, microphone, speakers
  screen and picture: screen, display, picture quality, brightness
  camera: photos, blurry pictures, video quality
  buttons and controls: buttons, controls, keyboard, remote
  compatibility / not compatible: compatible, not supported, works with my device
  accuracy / inaccurate: accurate, wrong readings
  side effects: >-
    made me sick, nausea, vomiting, diarrhea, upset stomach, allergic reaction, rash, headaches,
    drowsiness
  skin and hair results: skin feels soft, dries skin, moisturizing, hair shiny, greasy hair
  ingredients and health: >-
    ingredients, healthy, natural, artificial additives, too much sugar, nutrition

pets and children:
  holding interest / no interest in it: >-
    not interested, ignored it, will not play with it, loves playing with it, keeps them busy,
    will not touch it
  appetite / will not eat it: refused to eat, picky eater, gobbles it up, loves eating it
  age range: too young for it, good for toddlers, for older kids

food and drink:
  taste / poor taste: flavor, flavour, delicious, tastes bad, bland, too sweet, too salty
  texture: too dry, creamy, crunchy, soggy, tough
  freshness / not fresh: fresh, stale, expired, mouldy
  food: good food, poor food, cold food, overcooked, breakfast, snacks, buffet, menu
  drinks: wine, beer, coffee, cocktails, bar
  portions / small portions: generous portions, quantity, small amount

software:
  speed / slow: fast, quick, slow loading, slow app, lags, takes too long, saves time
  stability / crashes and freezes: crashes, freezes, keeps closing, stable, force closes
  reliability / faults and errors: >-
    unreliable, reliable, defective, buggy, error messages, glitches, problems, outages, server down
  logging in / cannot log in: >-
    login, locked out, password reset, keeps logging out, fingerprint login, account blocked
  sign-up and verification: >-
    registration, cannot sign up, verification code, identity check, account opening, activation
  updates / problems after updates: >-
    latest update, worse after update, forced update, new version, too many updates
  layout and navigation / confusing layout: >-
    interface, easy to navigate, hard to navigate, hard to find, clean design
  features / missing features: >-
    useful features, feature removed, wants feature, functionality, customisation
  app and website: good app, poor app, website, good website, mobile app
  search and filters: search, filters, search results
  notifications: too many notifications, alerts, reminders
  ads / too many ads: adverts, intrusive ads, pop-ups
  privacy and security: secure, security, privacy, fraud, hacked, permissions
  connection / connection problems: >-
    connection drops, network, poor signal, bluetooth, cannot connect
  wifi / poor wifi: fast wifi, slow wifi, internet
  saving and syncing / lost data: sync fails, progress lost, backup, data lost
  downloading and installing: cannot download, will not install, storage space
  languages: translation, language support
  maps and directions: map, wrong route, gps, directions

money:
  payments and transfers / failed payments and transfers: >-
    transfers, transfer failed, payment declined, payment pending, transactions, money not received,
    send money, money deducted, top-up
  balance and statements: balance, transaction history, statement, receipts
  cards: card not working, card not arrived, card declined, lost card
  cash machines: atm, cash withdrawal
  rates: interest rates, exchange rate
  loans and credit: loan, mortgage, overdraft, credit limit
  claims: claim refused, slow claim, claim paid, insurance cover

places and travel:
  cleanliness / dirty: clean, filthy, hygiene, tables not cleared, housekeeping
  atmosphere: ambience, relaxing, decor, dated decor, cosy, dark and gloomy
  space and crowding / overcrowded: crowded, spacious, cramped, too busy, packed
  seating: comfortable seats, not enough seats, uncomfortable seats, legroom, chairs
  rooms: small room, nice room, suite
  beds: comfortable bed, mattress, pillows
  toilets and showers: bathroom, toilets, showers, washrooms
  temperature: too hot, too cold, air conditioning, heating
  facilities: amenities, pool, gym, equipment, power sockets, broken equipment
  location: good location, far away, close to everything, easy to reach
  views: great view, no view, windows
  parking: expensive parking, car park
  opening hours: closes early, closed, open late
  check-in and entry: check-in, reception, boarding, refused entry, security check
  punctuality / delays and cancellations: >-
    flight delayed, flight cancelled, train late, on time, missed connection
  baggage: bag lost, luggage, bag damaged
  repairs and maintenance: slow repair, engineer, maintenance, botched job
  driving: handling, acceleration, ride, brakes, engine, transmission
  fuel economy: mileage, fuel consumption

work:
  pay / low pay: salary, good pay, underpaid, small raises, bonus, compensation below market
  benefits: good benefits, perks, health insurance, pension, vacation, paid time off
  career growth / little career growth: >-
    promotion, slow promotion, no progression, career opportunities, room to grow, advancement,
    moving up, internal mobility
  management / poor management: >-
    managers, leadership, supportive manager, micromanagement, senior management, boss
  hours and work-life balance / long hours: >-
    work life balance, working hours, overtime, weekend work, shifts
  workload and pressure / heavy workload: >-
    stressful, high pressure, understaffed, unrealistic targets, burnout, fast paced
  flexible working: flexible hours, work from home, remote work, flexibility
  culture: work environment, company culture, toxic culture, good culture, competitive environment
  colleagues: coworkers, great people, smart people, team, teamwork
  fairness and politics / politics and favouritism: >-
    office politics, favouritism, discrimination, diversity, unfair appraisals
  bureaucracy: >-
    red tape, slow decisions, too many processes, hierarchy, resistant to change, too many meetings,
    silos
  job security / job insecurity: >-
    layoffs, restructuring, high turnover, stable job, cost cutting, outsourcing
  training and learning: training, learning opportunities, learn a lot, mentoring, onboarding
  the work itself / dull work: >-
    interesting work, boring work, repetitive work, challenging work, projects
  recognition / feeling undervalued: >-
    no recognition, not appreciated, feel valued, cares about employees
  tools and technology / outdated technology: legacy systems, old technology, modern tools
  reputation: brand name, prestige, well known company
  direction and strategy / no clear direction: strategy, shifting priorities, disorganised, vision

health and education:
  appointments / hard to get an appointment: no appointments, appointment cancelled, waiting list
  care and treatment: doctor, nurses, good care, misdiagnosed, treatment
  being listened to / not listened to: did not listen, concerns dismissed, felt rushed, listened
  prescriptions: pharmacy, medication, prescription delayed
  teaching: teacher, lecturer, instructor, explains clearly, boring lectures
  course content: course material, outdated content, curriculum, exercises
  marking and exams: unfair grading, exams, assignments, late feedback

entertainment:
  enjoyment / boring: fun, entertaining, addictive, gets boring, repetitive, lost interest
  story: plot, ending, storyline, predictable
  characters: character development, likeable characters
  writing: well written, poorly written, author, typos
  acting: actors, cast, performances
  graphics: visuals, animation, artwork, illustrations
  music: soundtrack, songs
  gameplay: game mechanics, levels, combat, multiplayer, game ai
  level of challenge: difficulty level, too easy, hard levels, learning curve
  in-game purchases: pay to win, microtransactions
