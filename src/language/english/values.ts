const numbered = (first: number, entries: string): string =>
  entries
    .split(/\s+/)
    .map((words, index) => `${words}=${first + index}`)
    .join(',');

/** The words that values are made of. A phrase with a meaning is written `phrase=meaning`, and `a|b` is either word. */
export const VALUES = {
  numbers: `${numbered(
    0,
    `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty`,
  )}, thirty=30, forty=40, fifty=50, sixty=60, seventy=70, eighty=80, ninety=90`,
  multipliers: `dozen=12, hundred=100, k|thousand|grand=1000, lakh|lakhs|lac|lacs=100000, million|millions|mn|mil=1000000,
    crore|crores|cr=10000000, billion|bn=1000000000`,
  /** Multipliers that mean something else without a currency, as "5m" may be metres. */
  moneyMultipliers: `m|mm=1000000, b=1000000000`,
  single: `a, an`,
  nought: `no, none`,
  andAHalf: `and a half`,
  decimalPoint: `point`,
  ordinals: `${numbered(
    1,
    `first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
    fifteenth sixteenth seventeenth eighteenth nineteenth twentieth`,
  )}, thirtieth=30`,
  ordinalEndings: `st, nd, rd, th`,
  units: `minute|minutes|min|mins=minute, hour|hours|hr|hrs=hour, day|days|night|nights=day, week|weeks|wk|wks=week,
    fortnight|fortnights=fortnight, month|months|mo|mos|mth|mths=month, year|years|yr|yrs=year, %|percent=percent,
    per cent=percent, g|gram|grams=gram, kg|kgs|kilo|kilos|kilogram|kilograms=kilogram, lb|lbs=pound, oz|ounce|ounces=ounce, stone=stone,
    km|kilometres|kilometers=kilometre, metres|meters=metre, cm|centimetres|centimeters=centimetre, mile|miles=mile,
    ft|foot|feet=foot, inch|inches=inch, cent|cents|pence|p|paise=cent,
    people|person|persons|guest|guests|adult|adults|passenger|passengers|individuals|traveller|travellers|traveler|travelers=person,
    rider|riders|diners|attendees|members|seat|seats|ticket|tickets|party|group|pax=person, of us=person,
    child|children|kid|kids=child`,
  currencies: `$|usd|dollar|dollars|buck|bucks=USD, us $|dollars=USD, €|eur|euro|euros=EUR, £|gbp|pound|pounds|quid=GBP,
    ₹|inr|rs|rupee|rupees=INR, chf|francs=CHF, ¥|jpy|yen=JPY, a|au $=AUD, aud=AUD, australian dollars=AUD, c|ca $=CAD, cad=CAD,
    canadian dollars=CAD, nz $=NZD, nzd=NZD, hk $=HKD, s $=SGD, r $=BRL, yuan|rmb=CNY,
    peso|pesos=MXN, krona|kronor=SEK, kroner=DKK, zloty=PLN, rand=ZAR, dirham|dirhams=AED, riyal|riyals=SAR, naira=NGN, lira=TRY,
    reais=BRL, ringgit=MYR, baht=THB, shekels=ILS, rubles|roubles=RUB`,
  months: numbered(
    1,
    `january|jan february|feb march|mar april|apr may june|jun july|jul august|aug september|sep|sept
    october|oct november|nov december|dec`,
  ),
  weekdays: numbered(
    1,
    `monday|mon tuesday|tue|tues wednesday|wed thursday|thu|thurs friday|fri saturday|sat sunday`,
  ),
  relativeDays: `today|tonight=0, later today|tonight=0, tomorrow|tmrw=1, day after tomorrow=2, yesterday=-1,
    day before yesterday=-2`,
  periods: `this|coming=0, this coming=0, next=1, last=-1`,
  /** Between a length of time and the day that it counts from. */
  dayOffsets: `from|on|after=1, before=-1`,
  now: `now`,
  ago: `ago`,
  article: `the`,
  dayHalves: `am|morning=am, in the morning=am, pm|afternoon|evening=pm, in the afternoon|evening=pm,
    at night=night, in the night=night, night=night`,
  namedTimes: `noon|midday=720, 12|twelve noon|midday=720, midnight=0, 12|twelve midnight=0`,
  clockOffsets: `half past=30, quarter past|after=15, a quarter past|after=15, quarter to=-15, a quarter to=-15`,
  /** Between minutes and the hour that they count from. */
  minuteOffsets: `past=1, minutes past|after=1, to=-1, minutes to|before=-1`,
  oClock: `oclock, o clock`,
  timeZones: `utc|gmt=UTC, est|edt|et|eastern=America/New_York, eastern time=America/New_York, cst|cdt|ct=America/Chicago,
    central time=America/Chicago, mst|mdt=America/Denver, mountain time=America/Denver, pst|pdt|pt|pacific=America/Los_Angeles,
    pacific time=America/Los_Angeles, bst=Europe/London, uk time=Europe/London, cet|cest=Europe/Berlin, ist=Asia/Kolkata,
    jst=Asia/Tokyo, aest|aedt=Australia/Sydney`,

  // What the words of a slot's name say about it.
  slotKinds: `email|mail=email, phone|mobile|telephone|tel|cell=phone, date|day|dob|birthday=date, time=time,
    id|number|no|code|ref|reference|pin|zip|postcode|otp|iban=id,
    amount|price|cost|salary|income|budget|sum|balance|fee=money, count|quantity|qty|size|age|num=number,
    address|street=address, city|town|country|airport|station=town, state|province|region|county=region,
    location|origin|destination|place|where|area=place, name=name, surname|lastname=lastName, firstname|forename=firstName,
    recipient|payee|beneficiary|holder=person, artist|author|director|by|singer|writer=maker,
    title|album|song|movie|film|book|company|employer|product|item=title, genre|cuisine|category|subcategory|type|kind|style=category,
    reason|note|notes|comment|comments|description|message|feedback|issue|problem|details|question|query|complaint|memo|remark|remarks|instructions=remark`,
  /** Before "name", these say whose it is. Any other word makes it the name of a thing. */
  nameOwners: `first|given=firstName, last|family|second=lastName,
    full|your|my|customer|client|user|guest|contact|member|patient|passenger|applicant|legal|middle|holder|cardholder|person=name,
    recipient|payee|beneficiary|sender=person`,
  /** `either` takes the Y of "from X to Y", but may come first in time: a guest arrives before leaving. */
  slotRoles: `source|origin|from|start|departure|leaving|outbound|old|sender|pickup|checkin=from,
    target|destination|to|end|return|recipient|payee|dropoff|checkout=to, arrival=either`,
  /** A word of a slot's name also answers to the phrases whose meaning it is, or else to those of its own meaning. */
  slotSynonyms: `tenure|term|duration|period=duration, amount|sum=amount, phone|mobile|telephone|cell=phone,
    email|mail=email, e mail=email, date|day=date, id|number|no=id, city|town=city, quantity|qty=quantity,
    zip|zipcode|postcode=zip, zip|post|postal code=zip, lastname|surname=lastname, last|family|second name=lastname,
    firstname|forename=firstname, first|given name=firstname,
    departure|depart|departing|leave|leaving=departure, return|returning=return, come|coming back=return,
    arrival|arrive|arriving=arrival, start|starting|begin|beginning=start, end|ending|finish=end,
    pickup|collect|pick=pickup, pick|picking up=pickup, pick|picking it up=pickup,
    dropoff|return|returning|drop=dropoff, drop|dropping off=dropoff, drop|dropping it off=dropoff,
    checkin|arrive|arriving|arrival=checkin, check|checking in=checkin,
    checkout|leave|leaving|depart|departure=checkout, check|checking out=checkout`,
} as const;
